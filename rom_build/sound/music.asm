; The tunes, which the build compiles from the text files in tunes/.

INCLUDE "include/sound.inc"

SECTION "Music", ROMX, BANK[SOUND_BANK]

Tunes::
	dw SilenceTune, TitleTune, GardenTune, WorksTune, ForgeTune, BossTune, DeathTune, VictoryTune
	ASSERT @ - Tunes == 2 * MUSIC_COUNT, "Tunes needs one entry for each MUSIC_ constant"

INCLUDE "tunes.inc"
