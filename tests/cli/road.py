"""A small escort map: a truck that drives while it is pushed, a barrier, and a safe at the end."""

LEGS = "".join(
    f"""
    trigger leg{n}
    {{
        gotomarker stop{n} 100 wait
        trigger self arrived
    }}"""
    for n in range(3)
)

SCRIPT = """\
game_manager
{
    spawn
    {
        wm_set_round_timelimit 10
        wm_setwinner 0
    }
    trigger win
    {
        wm_setwinner 1
        wait 1500
        wm_endround
    }
    trigger news
    {
        wait 100
        wm_announce "The barrier is down!"
    }
}
// accum 1, bit 0: the barrier stands
// accum 1, bit 1: stuck
// accum 1, bit 2: driving
// accum 3: place on the road
truck
{
    trigger push
    {
        accum 1 abort_if_bitset 2
        trigger self drive
    }
    trigger look_ahead
    {
        accum 1 bitreset 1
        accum 3 abort_if_not_equal 2
        accum 1 abort_if_not_bitset 0
        accum 1 bitset 1
    }
    trigger drive
    {
        trigger self look_ahead
        accum 1 abort_if_bitset 1
        accum 1 bitset 2
        accum 3 trigger_if_equal 0 truck leg0
        accum 3 trigger_if_equal 1 truck leg1
        accum 3 trigger_if_equal 2 truck leg2
        accum 3 trigger_if_equal 3 truck home
    }
    trigger arrived
    {
        accum 1 bitreset 2
        accum 3 inc 1
        trigger self drive
    }
    trigger home
    {
        setstate safe_zone default
    }
    trigger block
    {
        accum 1 bitset 0
    }
    trigger clear
    {
        accum 1 bitreset 0
    }%s
}
pusher
{
    activate
    {
        trigger truck push
    }
}
barrier
{
    built final
    {
        trigger truck block
    }
    death
    {
        trigger truck clear
        trigger game_manager news
    }
}
safe
{
    spawn
    {
        wait 200
        setstate safe_zone invisible
    }
    death
    {
        trigger game_manager win
    }
}
""" % LEGS

ENTITIES = """\
{ classname worldspawn }
{ classname script_multiplayer }
{ classname script_mover scriptname truck targetname truck model *1 }
{ classname path_corner targetname stop0 origin "100 0 0" }
{ classname path_corner targetname stop1 origin "200 0 0" }
{ classname path_corner targetname stop2 origin "300 0 0" }
{ classname trigger_multiple scriptname pusher spawnflags 2 model *2 }
{ classname func_constructible scriptname barrier targetname barrier spawnflags 4 model *3 }
{ classname trigger_objective_info target barrier track Barrier spawnflags 1 }
{ classname func_explosive scriptname safe targetname safe constructible_class 3 model *4 }
{ classname trigger_objective_info targetname safe_zone target safe track Safe spawnflags 1 }
"""

STUCK = "0:05 axis build barrier\n0:10 allies enter pusher\n0:20 allies enter pusher\n"
WON = "0:10 allies enter pusher\n0:20 allies destroy safe\n"


def line_of(text, after=""):
    """The number of the first line of the script that has this text, past another text."""
    return SCRIPT.count("\n", 0, SCRIPT.index(text, SCRIPT.index(after))) + 1


def write_road(test, events):
    test.write("road.script", SCRIPT.encode())
    test.write("road.ent", ENTITIES.encode())
    test.write("road.events", events.encode())
