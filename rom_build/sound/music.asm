; The tunes, which the build compiles from the text files in tunes/. Each may lie in any bank.

INCLUDE "include/sound.inc"

MACRO tune ; its constant and its label
	ASSERT @ - Tunes == 11 * \1, "Tunes must be in the order of the MUSIC_ constants"
	db BANK(\2)
	dw \2.harmony, \2.lead, \2.bass, \2.drums, \2.pan
ENDM

SECTION "Music", ROMX, BANK[SOUND_BANK]

Tunes::
	tune MUSIC_NONE, SilenceTune
	tune MUSIC_TITLE, TitleTune
	tune MUSIC_GARDEN, GardenTune
	tune MUSIC_WORKS, WorksTune
	tune MUSIC_FORGE, ForgeTune
	tune MUSIC_BOSS, BossTune
	tune MUSIC_FURNACE, FurnaceTune
	tune MUSIC_DEATH, DeathTune
	tune MUSIC_VICTORY, VictoryTune
	ASSERT @ - Tunes == 11 * MUSIC_COUNT, "Tunes needs one entry for each MUSIC_ constant"

INCLUDE "tunes.inc"
