; The main loop, and the way from each scene to the next.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

DEF DYING_FRAMES EQU 90

SECTION "Scenes", ROM0

Main::
	xor a
	ld [wGame.seed_chosen], a
	call ForgetRun
	farcall TitleScreen
	push af
	enter_scene DISSOLVE
	call BeginRoomView
	pop af
	and a
	jr nz, Arrive
	call NewRun
	jr Descend.generate

Descend:
	enter_scene DISSOLVE
	ld a, SFX_STAIRS
	call PlayEffect
	call HideObjects
	call DissolveOut
	farcall SaveRecords
.generate
	call NextFloor
	fall_into Arrive

; Brings in run.room, from black.
Arrive:
	ld a, SIDE_DOWN
	call PlaceIsaac
	call BuildRoom
	call LoadPictures
	call GreetIsaac
	call RedrawStatusBar
	call Lighten
	call DissolveIn
	fall_into Play

Play:
	call DrawObjects
	call NextFrame
	call BlankUnderRoom
	enter_scene PLAY
.loop::
	call NextFrame
	ld a, [wRoom.ending] ; a run suspended now would have to beat the boss again
	and a
	jr nz, .play
	ld a, [wDuel.act]
	cp ACT_DEATH
	jr z, .play
	ldh a, [hPressed]
	bit B_PAD_START, a
	jr nz, Pause
	bit B_PAD_SELECT, a
	jr nz, ShowMap
.play
	call PlayFrame
	ld a, [global_.isaac__hp]
	and a
	jp z, Die
	call RunIsWon
	jr c, Win
	call IsaacHasFallen
	jp c, Descend
	call IsaacHasLeft
	jr nc, .loop
	enter_scene SLIDE
	call Slide
	call GreetIsaac
	jr Play

ShowMap:
	enter_scene MAP
	farcall MapScreen
	jr Resume

Pause:
	enter_scene PAUSE
	call StoreLoot
	farcall PauseScreen
	and a
	jp nz, Main
	fall_into Resume

; Puts back what a screen overwrote.
Resume:
	call Darken
	call ShowRoom
	call LoadPictures
	call RedrawStatusBar
	call DrawObjects
	call Lighten
	; A button that closed the screen must not drop a bomb.
	ld hl, global_.isaac__tears
	ldh a, [hHeld]
	and PAD_B
	jp z, Play
	set ISAAC_TEARS_B_PRESSED_BIT, [hl]
	jp Play

Win:
	enter_scene VICTORY
	farcall VictoryScreen
	jp Main

Die:
	enter_scene DEATH
	ld a, MUSIC_DEATH
	call PlayMusic
	ld a, DYING_FRAMES
.collapse
	ld [wHero.blink], a
	ld [wHero.stagger], a
	call DrawObjects
	call NextFrame
	ld a, [wHero.blink]
	dec a
	jr nz, .collapse
	farcall DeathScreen
	jp Main

; One frame of play: the rules, then the picture. Destroys all.
PlayFrame::
	ld a, [global_.isaac__hp]
	and a
	ret z
	call UpdateIsaac
	ld hl, wRoom.stop
	ld a, [hl]
	and a
	jr z, .running
	dec [hl]
	jr .stopped
.running
	call UpdateElements
	call UpdateIsaacTears
	call UpdateEnemyTears
	call UpdateBlast
	call PullPickup
.stopped
	call SpawnWaiting
	ldh a, [hEnemies]
	ld [wRoom.enemies], a
	call UpdateRoom
	call ShakeRoom
	call DrawObjects
	ret_if_late
	jp UpdateStatusBar
