; Spawns that found no free slot. They wait in a queue, and the latest comes out first.

INCLUDE "include/game.inc"
INCLUDE "include/sound.inc"

SECTION "Queue", ROMX, BANK[RULES_BANK]

; Spawn, but what finds no room waits for some. Out: as Spawn.
SpawnOrQueue::
	push af
	call Spawn
	pop de
	ret nc
	ld hl, wRoom.waiting
	ld a, [hl]
	cp N_WAITING
	jr nc, RefuseSpawn
	inc [hl]
	call QueueEntry
	ld a, d
	ld [hl+], a
	ld a, b
	ld [hl+], a
	ld [hl], c
	scf
	ret

; Tells the player that something could not appear. Out: carry. Destroys a.
RefuseSpawn::
	ld a, SFX_BUZZ
	call PlayEffect
	ld a, CAPTION_NO_SLOT
	call ShowCaption
	scf
	ret

; Out: hl = entry a of the queue. Destroys a.
QueueEntry:
	ASSERT SIZEOF_LOOT == 3
	ld l, a
	add a
	add l
	ld hl, wQueue
	add_hl_a
	ret

; Once a frame: spawns one thing that waits, if there is room now. Destroys all.
SpawnWaiting::
	ld a, [wRoom.waiting]
	sub 1
	ret c
	call QueueEntry
	ld a, [hl+]
	ld b, [hl]
	inc hl
	ld c, [hl]
	push af
	call Spawn
	pop de
	ret c
	push hl
	ld hl, wRoom.waiting
	dec [hl]
	pop hl
	ld a, d
	cp KIND_HEART
	ret c
	jp Present
