; A fight with a boss, from its entrance to its death. scripts.asm says what each does, in the steps of attacks.asm.
;
; The boss is element 0. It has a bar of health for each phase, and a script for each act.

INCLUDE "include/bosses.inc"

DEF PHASE_STOP EQU 14
DEF GLIDE_SPEED EQU 2 ; pixels a frame
DEF LAST_WORKS_FLOOR EQU 4

SECTION "Bosses", ROMX, BANK[RULES_BANK]

; Out: hl = this floor's row of Scripts. Destroys a, bc.
BossScripts:
	ld a, [wDungeon.boss]
	sub KIND_GLOOP
	ld hl, Scripts
	ld bc, SIZEOF_SCRIPTS
	jp AddTimes

; Spawns this floor's boss, out of reach, in an empty room. Destroys all.
BeginDuel::
	ld a, [wDungeon.boss]
	ld bc, ROOM_MIDDLE_X << 8 | ROOM_MIDDLE_Y
	call Spawn
	call BossScripts
	ld a, [hl]
	ld [wDuel.lives], a
	ld a, AWAY | POSE_SHUT
	ld [wMinds + MIND_POSE], a
	xor a
	ld [wMinds + MIND_TIMER], a
	ret

; Out: Z if the current element is the boss of a duel. Destroys a.
IsDuelling::
	ld a, [wDuel.lives]
	cp 1
	ret c
	ldh a, [hElement]
	cp FIRST_ELEMENT
	ret

BossAi::
	push af
	call IsDuelling
	jr nz, .idle
	call Drift
	call Climb
	call PutOnShow
	pop af
	call FollowArc
	ret nz
.step
	call BossScripts
	inc hl
	ld a, [wDuel.act]
	call LookUpWord
	push hl
	call State
	ld c, [hl]
	inc [hl]
	pop hl
	ld b, 0
	REPT SIZEOF_STEP
		add hl, bc
	ENDR
	ld a, [hl+]
	ld e, a
	ld a, [hl+]
	ld d, a
	ld a, [hl+]
	ld b, [hl]
	ld hl, wMinds + MIND_TIMER
	ld [hl], b
	ld h, d
	ld l, e
	call CallHl
	ld a, [wMinds + MIND_TIMER]
	and a
	jr z, .step
	ret
.idle
	pop af
	ret

; Moves the boss as duel.motion says.
Drift:
	ld hl, global_.elements + ELEMENT_Y
	ld a, [hl]
	cp BOSS_TOP
	jr nc, .low
	ld [hl], BOSS_TOP
	ld hl, wMinds + MIND_POSE
	set MIND_POSE_BUMPED_Y_BIT, [hl]
.low
	ld a, [wDuel.motion]
	ld hl, .motions
	call LookUpWord
	call IsaacMiddle
	jp hl
.motions
	dw .none, Rebound, .dash, .glide, .hunt, .followRow, .followColumn, .blow
	assert_rows .motions, MOTION_COUNT, 2
.dash
	call TakeBumps
	ret z
	call Stand
	inc a
	ld [wMinds + MIND_TIMER], a
.none
	ret
.hunt
	ld a, d
	ld [wDuel.goal_x], a
.followRow
	ld a, e
	ld [wDuel.goal_y], a
	jr .glide
.followColumn
	ld a, d
	ld [wDuel.goal_x], a
.glide
	call Middle
	ld e, [hl] ; its box is square
	ld hl, global_.elements + ELEMENT_X
	ld a, ROOM_RIGHT + 1
	sub e
	ld d, a
	push de
	ld e, ROOM_LEFT
	ld a, [wDuel.goal_x]
	call Approach
	pop de
	inc l
	ld a, ROOM_BOTTOM + 1
	sub e
	ld d, a
	ld e, BOSS_TOP
	ld b, c
	ld a, [wDuel.goal_y]
	jr Approach
.blow ; half a pixel a frame, the way that it aims
	ld a, [wRoom.clock]
	rra
	ret c
	ld a, [wDuel.angle]
	and a
	ld a, 1
	jr z, .push
	ld a, -1
.push
	ld hl, global_.isaac__x
	add [hl]
	cp ROOM_LEFT
	ret c
	cp ROOM_RIGHT - CELL_SIZE
	ret nc
	ld [hl], a
	ret

; Moves the edge at hl, whose middle is b, towards a middle of a, keeping it from e up to d. Destroys a.
Approach:
	sub b
	jr c, .back
	cp GLIDE_SPEED
	jr c, .move
	ld a, GLIDE_SPEED
	jr .move
.back
	cp -GLIDE_SPEED
	jr nc, .move
	ld a, -GLIDE_SPEED
.move
	add [hl]
	cp e
	jr nc, .far
	ld a, e
.far
	cp d
	jr c, .store
	ld a, d
	dec a
.store
	ld [hl], a
	ret

; Brings duel.altitude nearer to its goal.
Climb:
	ld a, [wDuel.climb]
	and a
	jr nz, .paced
	ld a, [wRoom.clock]
	and 1
.paced
	ld c, a
	ld hl, wDuel.goal_altitude
	ld a, [hl-]
	ASSERT DUEL_ALTITUDE == DUEL_GOAL_ALTITUDE - 1
	add $80 ; so that they compare as unsigned
	ld b, a
	ld a, [hl]
	add $80
	sub b
	jr c, .up
	cp c
	jr c, .arrive
	ld a, [hl]
	sub c
	ld [hl], a
	ret
.up
	add c
	jr c, .arrive
	ld a, [hl]
	add c
	ld [hl], a
	ret
.arrive
	ld a, [wDuel.goal_altitude]
	ld [hl], a
	ret

; Throws smoke, spray or blasts about the boss, as duel.show says.
PutOnShow:
	ld a, [wDuel.show]
	cp SHOW_SMOKE
	ret c
	ld e, a
	ld a, [wRoom.clock]
	ld d, a
	and 3
	ret nz
	call Middle
	call Random
	and 31
	add b
	sub 16
	ld b, a
	call Random
	and 31
	add c
	sub 16
	ld c, a
	ld a, [wDuel.altitude]
	bit 7, a
	jr nz, .placed
	cpl
	add c
	ret nc
	ld c, a
.placed
	ld a, e
	cp SHOW_SPRAY
	jp z, AddSpray
	jp c, AddPuff
	ld a, [wRoom.blast__timer]
	and a
	ret nz
	ld hl, wMinds + MIND_STUN
	ld [hl], STUN_FRAMES + 4
	jp StartBlast

; In place of the boss's death: begins its next phase, or the last act. Destroys all.
EndPhase::
	call ClearShots
	ld a, PHASE_STOP
	call StopFor
	call Rumble
	ld a, SFX_BLAST
	call PlayEffect
	ld hl, .dismiss
	call ForEachElement
	call State
	xor a
	ld [hl], a
	ld [wDuel.goal_altitude], a
	ld [wDuel.repeats], a
	ld [wDuel.marked], a
	ld [wMinds + MIND_HEIGHT], a
	ld [wMinds + MIND_TIMER], a
	ld [wMinds + MIND_PUSH], a
	ld a, STUN_FRAMES + 2
	ld [wMinds + MIND_STUN], a
	ld a, [wDuel.lives]
	dec a
	jr z, .dies
	ld [wDuel.lives], a
	ld hl, wDuel.act
	inc [hl]
	call Sheet
	ld a, SHEET_HP
	call LookUp
	ld [global_.elements + ELEMENT_HP], a
	ld a, SHIELDED | POSE_DAZED
	jp Pose
.dies
	ld [wRoom.waiting], a
	ld a, ACT_DEATH
	ld [wDuel.act], a
	ld a, MUSIC_NONE
	call PlayMusic
	call CountKill
	ld a, AWAY | SHIELDED | POSE_DAZED
	jp Pose
.dismiss ; its brood goes with each phase
	point_at MIND, TRAITS
	bit MIND_TRAITS_ENEMY_BIT, [hl]
	ret z
	call IsDuelling
	jp nz, RemoveElement
	ret

; Once a frame of a duel: lets the side walls fall, from the doors outwards. Destroys all.
DropWalls::
	ld a, [wRoom.clock]
	rra
	ret c
	ld hl, wDuel.gap
	ld a, [hl]
	cp ROOM_ROWS
	ret nc
	inc [hl]
	add ROOM_TILE_ROWS / 2
	call .row
	cpl
	add ROOM_TILE_ROWS
.row
	call MarkRow
	push af
	ld hl, wBackground
	ld bc, MAP_WIDTH
	call AddTimes
	ld [hl], TILE_EDGE
	ld c, ROOM_TILE_COLUMNS - 1
	add hl, bc
	ld [hl], TILE_EDGE
	pop af
	ret

; Puts the walls back once the boss has gone. Destroys all.
EndDuel::
	ld hl, wDuel
	ld bc, SIZEOF_DUEL
	call ClearBytes
	call PaintWalls
	call PaintDoors
	ld a, ROOM_TILE_ROWS - 1
.next
	call MarkRow
	dec a
	jr nz, .next
	jp Rumble

; Records the boss as beaten, and the characters that this earns. Destroys a, b, hl.
RewardDeeds::
	ld a, [wDungeon.boss]
	sub KIND_GLOOP
	call BitMask
	ld hl, wRecords.bosses
	or [hl]
	ld [hl], a
	ld a, [wRoom.hurt]
	and a
	ld a, CHARACTER_WREN
	call z, EarnCharacter
	ld a, [wGame.floor]
	cp LAST_WORKS_FLOOR
	ret c
	ld a, CHARACTER_OTTO
	jp EarnCharacter
EXPORT LAST_WORKS_FLOOR
