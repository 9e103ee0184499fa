; The sound driver.
;
; Music and effects are both streams of events. An event is its length in frames, the low byte of a register's address,
; a count, and that many values for the registers from there on. A length of 0 is followed by the address at which the
; stream goes on, or by 0 to stop. So the tune's compiler works out vibrato, duties and echo, and the driver only copies.
; Five tracks play the tune: one on each channel, and one that pans them. Two more play effects on channels 1 and 4, in
; the middle. While one of those sounds, the tune's track keeps time in silence, and comes back with its next note.

INCLUDE "include/hardware.inc"
INCLUDE "include/sound.inc"

RSRESET
DEF TRACK_TIMER RB ; frames until the next event; 0 when stopped
DEF TRACK_EVENT RW
DEF SIZEOF_TRACK RB 0

DEF MUSIC_TRACKS EQU 5
DEF IN_THE_MIDDLE EQU $99 ; NR51 for the channels that effects use
DEF MIDDLE_FRAMES EQU 180 ; for which they stay there, since each move clicks
DEF WAVE_SIZE EQU 16

SECTION "Sound variables", WRAM0

wSound:
wMusicRequest:: db
wMusic:: db
wEffectRequest:: db ; 0 for none
wMiddleTimer: db
wMusicBank: db
wMusicTracks: ds MUSIC_TRACKS * SIZEOF_TRACK
wToneEffect:: db ; the effect that last took the track after it
wToneTrack: ds SIZEOF_TRACK
wNoiseEffect:: db
wNoiseTrack: ds SIZEOF_TRACK
wSoundEnd:

SECTION "Panning", HRAM

hPan:: db ; NR51, as the tune would have it

SECTION "Sound requests", ROM0

; Asks for a tune. One that is already playing goes on.
; In: a = MUSIC_*. Destroys nothing.
PlayMusic::
	ld [wMusicRequest], a
	ret

; Asks for an effect. Of several in one frame, the one with the highest priority plays.
; In: a = SFX_*. Destroys f.
PlayEffect::
	push hl
	ld hl, wEffectRequest
	cp [hl]
	jr c, .outranked
	ld [hl], a
.outranked
	pop hl
	ret

SECTION "Sound driver", ROM0

; Switches the sound on, with nothing playing. Destroys af, bc, hl.
InitSound::
	xor a
	ldh [rNR52], a
	ld hl, wSound
	ld b, wSoundEnd - wSound
.clear
	ld [hli], a
	dec b
	jr nz, .clear

	ld a, $80
	ldh [rNR52], a
	ld a, $77
	ldh [rNR50], a
	ld a, $FF
	ldh [rNR51], a
	ldh [hPan], a
	ld hl, BassWave
	ld c, LOW(WAVE_RAM)
.wave
	ld a, [hli]
	ldh [c], a
	inc c
	ld a, c
	cp LOW(WAVE_RAM + WAVE_SIZE)
	jr nz, .wave
	ret

; A triangle with a notch, so that a small speaker has some overtones to play.
BassWave:
	db $01, $35, $79, $BD, $FF, $ED, $BA, $AB, $CC, $BA, $98, $76, $54, $32, $11, $00
	ASSERT @ - BassWave == WAVE_SIZE

MACRO step_track ; track, and optionally the track that silences it
	ld hl, \1
	ld a, [hl]
	and a
	jr z, .stepped\@
	dec [hl]
	jr nz, .stepped\@
	IF _NARG > 1
		ld a, [\2 + TRACK_TIMER]
	ELSE
		xor a
	ENDC
	call NextEvent
.stepped\@
ENDM

; Plays one frame. Destroys af, bc, de, hl.
UpdateSound::
	ld a, SOUND_BANK
	ld [rROMB], a
	ld hl, wMusicRequest
	ld a, [hli]
	ASSERT wMusicRequest + 1 == wMusic
	cp [hl]
	jr z, .sameTune
	ld [hl], a
	call StartTune
	ldh a, [hBank]
	ld [rROMB], a
	ret
.sameTune
	ld a, [wEffectRequest]
	and a
	call nz, StartEffect
	step_track wToneTrack
	step_track wNoiseTrack
	ld a, [wMusicBank]
	ld [rROMB], a
	step_track wMusicTracks, wToneTrack
	step_track wMusicTracks + SIZEOF_TRACK
	step_track wMusicTracks + 2 * SIZEOF_TRACK
	step_track wMusicTracks + 3 * SIZEOF_TRACK, wNoiseTrack
	step_track wMusicTracks + 4 * SIZEOF_TRACK
	ldh a, [hBank]
	ld [rROMB], a

	ld hl, wMiddleTimer
	ld a, [hl]
	and a
	ldh a, [hPan]
	jr z, .panned
	dec [hl]
	or IN_THE_MIDDLE
.panned
	ldh [rNR51], a
	ret

; Points the music's tracks at a tune. They begin in the next frame, which shortens the worst case.
; In: a = MUSIC_*. Destroys af, bc, de, hl.
StartTune:
	ld hl, Tunes
	ld bc, 1 + 2 * MUSIC_TRACKS
	call AddTimes
	ld a, [hli]
	ld [wMusicBank], a
	ld d, h
	ld e, l
	ld hl, wMusicTracks
	ld b, MUSIC_TRACKS
.track
	call StartTrack
	dec b
	jr nz, .track
	ret

; Starts the requested effect on each channel that it uses and may have.
; In: a = SFX_*. Destroys af, bc, de, hl.
StartEffect:
	ld c, a
	ld a, MIDDLE_FRAMES
	ld [wMiddleTimer], a
	xor a
	ld [wEffectRequest], a
	ld b, a
	ld hl, Effects - 4
	REPT 4
		add hl, bc
	ENDR
	ld d, h
	ld e, l
	ld hl, wToneEffect
	call .claim
	ld hl, wNoiseEffect
.claim
	inc de
	ld a, [de]
	dec de
	and a ; the high byte of a stream in this bank is never 0
	jr z, .leave
	inc hl
	ld a, [hld]
	and a
	jr z, .take
	ld a, c
	cp [hl]
	jr c, .leave
.take
	ld a, c
	ld [hli], a
	jr StartTrack
.leave
	inc de
	inc de
	ret

; Makes a track play a stream from the next step.
; In: hl = track, de = address of a pointer to the stream. Out: both just past those. Destroys a.
StartTrack:
	ld a, 1
	ld [hli], a
	REPT 2
		ld a, [de]
		inc de
		ld [hli], a
	ENDR
	ret

; Takes a track to its next event.
; In: hl = track, a = 0 to sound the event. Destroys af, bc, de, hl.
NextEvent:
	ld b, a
	ld d, h
	ld e, l
	inc hl
.follow
	ld a, [hli]
	ld h, [hl]
	ld l, a
	or h
	ret z
	ld a, [hli]
	and a
	jr z, .follow
	ld [de], a

	ld a, [hli]
	ld c, a
	ld a, b
	and a
	ld a, [hli]
	ld b, a
	jr nz, .silent
	ld a, c
	sub LOW(rNR30)
	jr nz, .copy
	ldh [c], a ; stops channel 3: on a DMG, triggering it while it plays corrupts the wave
.copy
	ld a, [hli]
	ldh [c], a
	inc c
	dec b
	jr nz, .copy
.advance
	inc de
	ld a, l
	ld [de], a
	inc de
	ld a, h
	ld [de], a
	ret
.silent
	ld c, b
	ld b, 0
	add hl, bc
	jr .advance
