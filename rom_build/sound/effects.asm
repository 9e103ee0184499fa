; The sound effects: for each, a stream for channel 1, one for channel 4, or both.

INCLUDE "include/hardware.inc"
INCLUDE "include/sound.inc"

DEF THIN EQU $40 ; duties
DEF SQUARE EQU $80
DEF STEADY EQU $00 ; sweeps
DEF RISE EQU $16
DEF FALL EQU $1E
DEF TRIGGER EQU $80

MACRO tone ; frames, hertz, volume, fade (1 fast to 7 slow, 0 none), duty, sweep
	db \1, LOW(rNR10), 5, \6, \5, (\3) << 4 | (\4)
	dw TRIGGER << 8 | (2048 - 131072 / (\2))
ENDM

MACRO noise ; frames, volume, fade, NR43
	db \1, LOW(rNR42), 3, (\2) << 4 | (\3), \4, TRIGGER
ENDM

MACRO done ; Tone or Noise
	db 0
	dw \1Silence
ENDM

MACRO effect ; its constant, then the tone and noise streams or 0
	ASSERT @ - Effects == 4 * (\1 - 1), "Effects must be in the order of the SFX_ constants"
	dw \2, \3
ENDM

SECTION "Sound effects", ROMX, BANK[SOUND_BANK]

Effects::
	effect SFX_SPLASH, 0, SplashNoise
	effect SFX_SHOOT, ShootTone, 0
	effect SFX_ENEMY_SHOOT, EnemyShootTone, 0
	effect SFX_TINK, TinkTone, 0
	effect SFX_HIT, 0, HitNoise
	effect SFX_DASH, 0, DashNoise
	effect SFX_CHARGED, ChargedTone, 0
	effect SFX_BUZZ, BuzzTone, 0
	effect SFX_FUSE, 0, FuseNoise
	effect SFX_THUD, ThudTone, ThudNoise
	effect SFX_KILL, KillTone, KillNoise
	effect SFX_DOOR_SHUT, 0, DoorShutNoise
	effect SFX_DOOR_OPEN, DoorOpenTone, DoorOpenNoise
	effect SFX_COIN, CoinTone, 0
	effect SFX_PICKUP, PickupTone, 0
	effect SFX_HEART, HeartTone, 0
	effect SFX_UNLOCK, UnlockTone, UnlockNoise
	effect SFX_ROAR, RoarTone, RoarNoise
	effect SFX_WARNING, WarningTone, 0
	effect SFX_BLAST, BlastTone, BlastNoise
	effect SFX_SHIELD, ShieldTone, 0
	effect SFX_HURT, HurtTone, HurtNoise
	effect SFX_SECRET, SecretTone, 0
	effect SFX_ITEM, ItemTone, 0
	effect SFX_STAIRS, StairsTone, 0
	effect SFX_MENU, MenuTone, 0
	ASSERT @ - Effects == 4 * SFX_LAST, "Effects needs one entry for each SFX_ constant"

; Every effect ends here: volume 0 with the DAC left on, which does not click.
ToneSilence:
	db 1, LOW(rNR10), 5, 0, 0, $08, 0, TRIGGER
	db 0
	dw 0
NoiseSilence:
	db 1, LOW(rNR42), 3, $08, 0, TRIGGER
	db 0
	dw 0

SplashNoise:
	noise 4, 3, 1, $21
	done Noise

ShootTone:
	tone 6, 520, 6, 1, THIN, RISE
	done Tone

EnemyShootTone:
	tone 8, 700, 7, 1, SQUARE, FALL
	done Tone

HitNoise:
	noise 2, 10, 1, $44
	noise 4, 7, 1, $52
	done Noise

TinkTone:
	tone 5, 3136, 6, 1, THIN, STEADY
	done Tone

DashNoise:
	noise 3, 5, 0, $33
	noise 3, 8, 0, $23
	noise 10, 8, 1, $13
	done Noise

ChargedTone:
	tone 3, 1319, 8, 1, SQUARE, STEADY
	tone 8, 1976, 8, 1, SQUARE, STEADY
	done Tone

BuzzTone:
	tone 5, 110, 11, 0, THIN, STEADY
	tone 8, 98, 11, 2, THIN, STEADY
	done Tone

WarningTone:
	tone 7, 1480, 11, 1, SQUARE, STEADY
	tone 7, 1480, 11, 1, SQUARE, STEADY
	tone 7, 1480, 11, 1, SQUARE, STEADY
	done Tone

FuseNoise:
	noise 20, 5, 5, $11
	done Noise

ThudTone:
	tone 10, 180, 13, 1, SQUARE, FALL
	done Tone
ThudNoise:
	noise 12, 11, 1, $74
	done Noise

KillTone:
	tone 3, 660, 9, 1, THIN, FALL
	tone 8, 440, 8, 1, THIN, FALL
	done Tone
KillNoise:
	noise 14, 10, 2, $53
	done Noise

DoorShutNoise:
	noise 4, 12, 1, $5C
	noise 12, 12, 1, $66
	done Noise

DoorOpenTone:
	tone 4, 392, 9, 2, SQUARE, STEADY
	tone 4, 587, 9, 2, SQUARE, STEADY
	tone 12, 784, 9, 2, SQUARE, STEADY
	done Tone
DoorOpenNoise:
	noise 8, 5, 1, $4C
	done Noise

CoinTone:
	tone 2, 2093, 9, 1, THIN, STEADY
	tone 2, 1568, 9, 1, THIN, STEADY
	tone 10, 2349, 9, 1, THIN, STEADY
	done Tone

PickupTone:
	tone 4, 587, 10, 1, THIN, STEADY
	tone 10, 880, 10, 1, THIN, STEADY
	done Tone

HeartTone:
	tone 4, 698, 10, 2, SQUARE, STEADY
	tone 4, 880, 10, 2, SQUARE, STEADY
	tone 14, 1175, 10, 2, SQUARE, STEADY
	done Tone

UnlockTone:
	tone 5, 1400, 8, 1, THIN, STEADY
	tone 8, 1050, 8, 1, THIN, STEADY
	done Tone
UnlockNoise:
	noise 5, 9, 1, $2C
	noise 8, 10, 1, $3D
	done Noise

RoarTone:
	tone 12, 98, 12, 0, THIN, STEADY
	tone 24, 110, 12, 3, THIN, FALL
	done Tone
RoarNoise:
	noise 36, 11, 4, $6D
	done Noise

BlastTone:
	tone 14, 200, 15, 2, SQUARE, FALL
	done Tone
BlastNoise:
	noise 4, 15, 0, $54
	noise 40, 14, 3, $72
	done Noise

ShieldTone:
	tone 3, 1760, 11, 1, THIN, STEADY
	tone 14, 330, 11, 2, SQUARE, RISE
	done Tone

HurtTone:
	tone 4, 466, 14, 0, THIN, FALL
	tone 14, 311, 13, 2, THIN, FALL
	done Tone
HurtNoise:
	noise 10, 12, 1, $5B
	done Noise

SecretTone:
	tone 6, 587, 10, 2, SQUARE, STEADY
	tone 6, 880, 10, 2, SQUARE, STEADY
	tone 6, 659, 10, 2, SQUARE, STEADY
	tone 6, 988, 10, 2, SQUARE, STEADY
	tone 20, 1319, 10, 2, SQUARE, STEADY
	done Tone

ItemTone:
	tone 6, 587, 11, 3, THIN, STEADY
	tone 3, 880, 11, 3, THIN, STEADY
	tone 3, 740, 11, 3, THIN, STEADY
	tone 6, 988, 11, 3, THIN, STEADY
	tone 6, 880, 11, 3, THIN, STEADY
	tone 24, 1175, 11, 3, THIN, STEADY
	done Tone

StairsTone:
	tone 6, 880, 10, 1, SQUARE, STEADY
	tone 6, 698, 10, 1, SQUARE, STEADY
	tone 6, 587, 10, 1, SQUARE, STEADY
	tone 6, 440, 10, 1, SQUARE, STEADY
	tone 6, 349, 10, 1, SQUARE, STEADY
	tone 12, 294, 10, 1, SQUARE, STEADY
	done Tone

MenuTone:
	tone 5, 1175, 8, 1, SQUARE, STEADY
	done Tone
