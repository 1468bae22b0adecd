speakerScript
{
    speakerDef {
        noise "sound/mill/siren.wav"
        origin 0 0 64
        targetname "siren"
        looped "off"
    }
}
