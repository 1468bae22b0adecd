"""A small map with all the files that a mapper ships, and nothing wrong in them."""

import textwrap

from harness import CliTest, package

SCRIPT = """
game_manager
{
    spawn
    {
        wm_axis_respawntime 30
        wm_allied_respawntime 20
        wm_set_round_timelimit 12
        wm_number_of_objectives 3
        wm_set_defending_team 0
        wm_setwinner 0
        wait 150
        setstate cellar_pads invisible
        wm_set_main_objective wall 1
        setautospawn "The Bridge" 0
        setautospawn "The Wood" 1
        wm_addteamvoiceannounce 1 "mill_wall_attack"
    }
    trigger finish
    {
        accum 1 abort_if_not_bitset 2
        wm_setwinner 1
        wm_endround
    }
    trigger wall_down
    {
        accum 1 bitset 2
    }
}
wall
{
    spawn
    {
        wait 200
        constructible_class 3
    }
    death
    {
        wm_announce "The wall is down!"
        wm_objective_status 1 1 1
        wm_removeteamvoiceannounce 1 "mill_wall_attack"
        enablespeaker siren
        alertentity ledger
        trigger game_manager wall_down
        trigger dust rise
    }
}
wall_zone
{
    dynamited
    {
        playsound sound/mill/bell.wav
    }
}
dust
{
    trigger rise
    {
        setstate dust invisible
    }
}
bridge_flag
{
    trigger axis_capture
    {
        accum 0 abort_if_equal 0
        accum 0 set 0
        alertentity bridge_marker
        setautospawn "The Bridge" 0
        setautospawn "The Wood" 1
    }
    trigger allied_capture
    {
        accum 0 abort_if_equal 1
        accum 0 set 1
        alertentity bridge_marker
        setautospawn "The Mill" 0
        setautospawn "The Bridge" 1
    }
}
ledger
{
    trigger captured
    {
        wm_objective_status 3 1 1
        trigger game_manager finish
    }
}
axis_post
{
    spawn
    {
        wait 200
        constructible_class 2 // of the Axis
    }
    built final
    {
        wm_announce "The Axis have a post!"
        wm_teamvoiceannounce 0 "axis_hq_compost_constructed"
        sethqstatus 0 1
        setchargetimefactor 0 soldier 0.75
    }
    death
    {
        sethqstatus 0 0
        setchargetimefactor 0 soldier 1
    }
}
allied_post
{
    spawn
    {
        wait 200
        constructible_class 2 // of the Allies
    }
    built final
    {
        wm_announce "The Allies have a post!"
        sethqstatus 1 1
    }
    death
    {
        sethqstatus 1 0
    }
}
cart
{
    trigger roll
    {
        playsound sound/mill/wheel.wav looping
        gotomarker yard 100 wait
        stopsound
    }
    death
    {
        wm_announce "The cart is broken!"
    }
    rebirth
    {
        wm_announce "The cart is mended!"
    }
}
porch
{
    activate axis
    {
        wm_announce "The Axis are at the porch!"
    }
}
"""

ENTITIES = """
{ classname worldspawn mapcoordsmins "-3000 3000" mapcoordsmaxs "3000 -3000" }
{ classname script_multiplayer }
{ classname info_player_intermission origin "0 0 500" }
{ classname team_WOLF_objective description "The Mill" spawnflags 1 origin "2000 0 0" }
{ classname team_CTF_redspawn spawnflags 3 origin "2000 50 0" }
{ classname team_WOLF_objective description "The Wood" spawnflags 2 origin "-2000 0 0" }
{ classname team_CTF_bluespawn spawnflags 3 origin "-2000 50 0" }
{ classname team_CTF_redspawn targetname cellar_pads spawnflags 3 origin "2000 900 0" }
{ classname team_WOLF_checkpoint scriptname bridge_flag target bridge_pads spawnflags 1 }
{ classname team_WOLF_objective description "The Bridge" targetname bridge_marker spawnflags 1 }
{ classname team_CTF_redspawn targetname bridge_pads spawnflags 3 origin "50 0 0" }
{ classname team_CTF_bluespawn targetname bridge_pads spawnflags 1 origin "-50 0 0" }
{ classname func_explosive scriptname wall targetname wall model *1 }
{ classname trigger_objective_info scriptname wall_zone target wall track Wall spawnflags 17 }
{ classname misc_gamemodel scriptname dust targetname dust origin "1 0 0" }
{ classname misc_gamemodel scriptname dust targetname dust origin "2 0 0" }
{ classname team_CTF_redflag scriptname ledger targetname ledger }
{ classname trigger_flagonly scriptname boat spawnflags 1 model *3 }
{ classname func_constructible scriptname axis_post targetname post spawnflags 4 model *4 }
{ classname func_constructible scriptname allied_post targetname post spawnflags 8 model *5 }
{ classname trigger_objective_info target post track Post spawnflags 67 }
{ classname script_mover scriptname cart targetname cart health 500 spawnflags 10 model *7 }
{ classname path_corner_2 targetname yard origin "500 0 0" }
{ classname func_invisible_user target lever model *8 }
{ classname target_script_trigger targetname lever scriptname cart target roll }
{ classname trigger_multiple scriptname porch spawnflags 1 model *9 }
{ classname func_door_rotating allowteams axis model *10 }
"""

OBJDATA = """
wm_mapdescription allied "Take the ledger."
wm_objective_axis_desc 1 "Hold the wall."
wm_objective_axis_desc 2 "Hold the bridge."
wm_objective_axis_desc 3 "Keep the ledger."
wm_objective_allied_desc 1 "Blow up the wall."
wm_objective_allied_desc 2 "Take the bridge."
wm_objective_allied_desc 3 "Steal the ledger."
"""

ARENA = """
{
    map "mill"
    longname "The Mill"
    type "wolfmp wolfsw"
}
"""

SOUNDS = """
mill_wall_attack
{
    sound sound/mill/attack.wav
    voice
}
"""

SPEAKERS = """
speakerScript
{
    speakerDef {
        noise "sound/mill/siren.wav"
        origin 0 0 64
        targetname "siren"
        looped "off"
    }
}
"""

PATHS = {
    "script": "maps/mill.script",
    "ent": "maps/mill.ent",
    "objdata": "maps/mill.objdata",
    "arena": "scripts/mill.arena",
    "sounds": "sound/scripts/mill.sounds",
    "sps": "sound/maps/mill.sps",
}


def mill_files():
    texts = SCRIPT, ENTITIES, OBJDATA, ARENA, SOUNDS, SPEAKERS
    files = {path: textwrap.dedent(text)[1:] for path, text in zip(PATHS.values(), texts)}
    sounds = ("attack", "bell", "siren", "wheel")
    return files | {f"sound/mill/{name}.wav": "RIFF" for name in sounds}


class MillTest(CliTest):
    def with_slip(self, kind, old, new):
        files = mill_files()
        self.assertIn(old, files[PATHS[kind]])
        files[PATHS[kind]] = files[PATHS[kind]].replace(old, new)
        return files

    def found_in(self, files):
        """The errors and warnings, which must be the same for a folder and for its package."""
        self.count = getattr(self, "count", 0) + 1
        home = f"try{self.count}"
        for path, text in files.items():
            self.write(f"{home}/loose/{path}", text.encode("latin-1"))
        self.write(f"{home}/mill.pk3", package({p: t.encode("latin-1") for p, t in files.items()}))
        loose, packed = (
            self.etscript("check", f"{home}/{name}", "--json", "--no-notes", status=None)
            .records("diagnostic")
            for name in ("loose", "mill.pk3")
        )
        self.assertEqual(*([(r["code"], r["line"]) for r in each] for each in (loose, packed)))
        return loose
