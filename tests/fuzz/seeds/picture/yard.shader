levelshots/yard_cc_automap
{
	nopicmip
	{
		clampmap levelshots/above.tga // the game tries .jpg too
	}
}
