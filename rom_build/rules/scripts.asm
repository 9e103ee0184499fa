; What each boss does, act by act. include/bosses.inc explains `do`, attacks.asm has the steps, and include/moves.inc
; the moves that are made of several.
;
; Every attack follows a pose, a mark on the floor or a shot that hangs before it flies. From floor 3 a boss begins each
; phase shielded, and aims a blow at where Isaac stands. Only a blow that misses dazes it, so standing still cannot win.

INCLUDE "include/moves.inc"

MACRO scripts ; name, phases
	ASSERT @ - Scripts == BOSS_\1 * SIZEOF_SCRIPTS, "\1 is out of order"
	db \3
	dw \2
	FOR PHASE, 1, ACT_DEATH
		IF PHASE <= \3
			dw \2.phase{d:PHASE}
		ELSE
			dw \2.death
		ENDC
	ENDR
	dw \2.death
ENDM

SECTION "Scripts", ROMX, BANK[RULES_BANK]

Scripts::
	scripts GLOOP, Gloop, 2
	scripts QUEEN_BEE, QueenBee, 2
	scripts BORER, Borer, 3
	scripts WEAVER, Weaver, 3
	scripts FURNACE, Furnace, 4
	scripts BELLOWS, Bellows, 3
	scripts ANVIL, Anvil, 3
	assert_rows Scripts, N_BOSSES, SIZEOF_SCRIPTS

; Drops in and bounces; in the end it melts.
Gloop:
	do Appear, SKY, 40
	do Soar, 0, 15
	do Land, AWAY | POSE_SHUT
	do Show, SHOW_SPRAY
	do Float, 16, 10
	do Float, 0, 8
	do Land, AWAY | POSE_IDLE, 16
	roar AWAY
	do Begin
.phase1
	rest 40
	hop 0
	do Point, QUARTER_TURN / 2
	do Ring, 4, 30
	again .phase1, 2
	tell 0
	do Fan, 3, 20
	goto .phase1
.phase2
	roar SHIELDED
.pounce
	pounce 0
	ring 8
	rest 70
	tell 0
	do Hatch, KIND_DRIP
	do Fan, 3, 30
	hop 0
	ring 4
	rest 50
	goto .pounce
.death
	do Show, SHOW_SPRAY, 50
	do PlayEffect, SFX_STAIRS
	do Creep, -40, 84
	do Vanish

; Circles down from the sky; in the end she careers about, and drops.
QueenBee:
	do Appear, 80, 20
	do GlideTo, MIDDLE_CELL - 3
	do Float, 0, 24
	do GlideTo, MIDDLE_CELL + 2, 40
	do GlideTo, MIDDLE_CELL, 18
	roar AWAY
	do Begin
.phase1
	rest 0
	do Roam, 4, 90
	tell 0
	ring 8
	rest 30
	do Roam, 4, 70
	tell 0
	do Fan, 3
	do Hatch, KIND_BEE, 20
	goto .phase1
.phase2
	roar SHIELDED
.sting
	do TakeAim
	do Lock, POSE_ATTACK, 40
	do Charge, POSE_SHUT, 40
	do Land, POSE_DAZED, 50
	again .sting, 2
	tell 0
	spiral 2, 14, 8
	do Hatch, KIND_BEE
	rest 0
	do Roam, 4, 80
	goto .sting
.death
	do Pose, AWAY | MIND_POSE_DASHING_MASK | POSE_DAZED
	do Show, SHOW_SMOKE
	do Float, 20
	do Roam, 5, 90
	do Soar, 0, 3
	do Land, AWAY | POSE_DAZED, 20
	do Show, SHOW_BLASTS, 16
	do Vanish

; Drills up through the floor; in the end it takes off like a rocket, and comes down.
Borer:
	do Appear, -48, 24
	do Show, SHOW_SMOKE
	do Rumble
	do Creep, -24, 50
	do Soar, 24, 10
	do Float, 0, 12
	do Land, AWAY | POSE_IDLE, 10
	roar AWAY
	do Begin
.phase1
	burrow 26
	dazed_unless_caught .phase1, 90
	rest 0
	do Stalk, 2, 50
	tell 0
	do Fan, 3, 30
	do TakeAim
	do Lock, POSE_ATTACK, 40
	do Charge, POSE_ATTACK, 60
	do Land, POSE_DAZED, 50
	goto .phase1
.phase2
	roar SHIELDED
.dig
	burrow 26
	ring 4
	dazed_unless_caught .dig, 70
	do TakeAim
	do Lock, POSE_ATTACK, 40
	do Charge, POSE_ATTACK, 60
	do Land, POSE_DAZED
	drip 3, 22
	rest 40
	goto .dig
.phase3
	roar SHIELDED
.ram
	ram_across
	drip 2, 20
	dazed_unless_caught .ram, 70
	tell 0
	spiral 4, 30, 3
	rest 30
	burrow 26
	ring 8
	do Pose, POSE_DAZED, 80
	goto .ram
.death
	do Show, SHOW_SMOKE, 40
	do PlayEffect, SFX_DASH
	do Float, SKY, 70
	do Soar, 0, 15
	do Land, AWAY | POSE_DAZED
	do Show, SHOW_BLASTS, 38
	do Vanish

; Lets herself down in jerks; in the end she tries to climb away, and her thread snaps.
Weaver:
	do Appear, 80, 24
	do Float, 48, 30
	do Float, 20, 30
	do Creep, 0, 40
	roar AWAY
	do Begin
.phase1
	pounce SHIELDED
	dazed_unless_caught .phase1, 80
.dart
	rest 16
	do Scuttle, 0, 24
	again .dart, 3
	tell 0
	do Fan, 3
	do Hatch, KIND_SPIDER
	rest 50
	goto .phase1
.phase2
	roar SHIELDED
	do Pose, ALOFT | POSE_SHUT
	do Soar, SKY, 16
	curtain ROOM_LEFT + 6, 24
	curtain ROOM_RIGHT - 6, -24
.drop
	pounce SHIELDED
	dazed_unless_caught .drop, 80
	tell 0
	snipe 3
	rest 16
	do Scuttle, 0, 24
	tell 0
	do Fan, 5
	rest 60
	goto .drop
.phase3
	roar SHIELDED
	do Pose, ALOFT | POSE_SHUT
	do Soar, SKY, 16
	do Wall, 0, 90
	do Wall, HALF_TURN, 70
.fall
	hot_pounce
	ring 8
	dazed_unless_caught .fall, 80
	tell 0
	do Hatch, KIND_SPIDER
	drip 4, 26
	rest 16
	do Scuttle, 0, 24
	rest 40
	goto .fall
.death
	do Show, SHOW_TREMBLE
	do Creep, 36, 80
	do PlayEffect, SFX_SHIELD
	do Soar, 0, 5
	do Land, AWAY | POSE_DAZED
	do Float, 12, 8
	do Float, 0, 20
	do Show, SHOW_BLASTS, 16
	do Vanish

; Blows in from the side; in the end it flies about like a balloon let go.
Bellows:
	do Appear, SKY
	do GoAside, 0, 36
	do Soar, 8, 14
	do Show, SHOW_SMOKE
	do GlideTo, MIDDLE_CELL, 36
	do Creep, 0, 16
	roar AWAY
	do Begin
.phase1
	ram_across
	dazed_unless_caught .phase1, 80
	tell 0
	do Fan, 5, 30
	rest 0
	do Roam, 3, 80
	tell 0
	ring 8
	rest 40
	goto .phase1
.phase2
	roar SHIELDED
	travel GoAside, 0
	do Pose, ALOFT | POSE_ATTACK
	do Motion, MOTION_BLOW
.gale
	do Wall, ACROSS, 76
	again .gale, 3
.ram
	ram_across
	ring 8
	dazed_unless_caught .ram, 80
	tell 0
	spiral 2, 11, 12
	rest 0
	do Roam, 3, 70
	goto .ram
.phase3
	roar SHIELDED
	travel GoAside, 0
	do Pose, ALOFT | POSE_ATTACK, 20
	do Motion, MOTION_BLOW
.storm
	do Fan, 3, 22
	do Drip, 0, 22
	again .storm, 5
.dive
	ram_down
	ring 8
	dazed_unless_caught .dive, 80
	tell 0
	snipe 3
	do Wall, 0
	rest 110
	goto .dive
.death
	do Show, SHOW_TREMBLE, 24
	do Pose, AWAY | MIND_POSE_DASHING_MASK | POSE_DAZED
	do PlayEffect, SFX_STAIRS
	do Show, SHOW_SMOKE
	do Roam, 7, 80
	do Float, SKY, 60
	do Vanish

; Falls like a stone; in the end it cracks, and goes through the floor.
Anvil:
	do Appear, SKY, 24
	do Lock, AWAY | POSE_SHUT, 40
	do Soar, -8, 16
	do Land, AWAY | POSE_SHUT
	do Show, SHOW_BLASTS, 8
	do Pose, AWAY | POSE_SHUT, 20
	do Creep, 0, 20
	roar AWAY
	do Begin
.phase1
	pounce SHIELDED
	ring 4
	dazed_unless_caught .phase1, 90
.stamp
	hop 0
	ring 4
	rest 36
	again .stamp, 2
	goto .phase1
.phase2
	roar SHIELDED
	do Land, SHIELDED | POSE_SHUT
	do Wall, 0, 84
	do Land, SHIELDED | POSE_SHUT
	do Wall, HALF_TURN, 70
.drop
	pounce SHIELDED
	ring 8
	dazed_unless_caught .drop, 90
	hop 0
	drip 4, 24
	tell 0
	do Fan, 5
	rest 50
	goto .drop
.phase3
	roar SHIELDED
.hammer
	pounce SHIELDED
	ring 4
	again .hammer, 2
.last
	hot_pounce
	ring 8
	dazed_unless_caught .last, 90
	hop 0
	curtain ROOM_LEFT + 10, 24
	tell 0
	snipe 3
	rest 40
	goto .last
.death
	do Show, SHOW_BLASTS, 44
	do Float, -12, 20
	do Land, AWAY | POSE_DAZED
	do Float, -24, 24
	do Land, AWAY | POSE_DAZED
	do Show, SHOW_SMOKE
	do Soar, -48, 30
	do Vanish

; Rises from the floor, and borrows a blow from each of the others. In the end the rain puts it out.
Furnace:
	do Appear, -48, 30
	do Show, SHOW_SMOKE
	do Creep, 0
.rise
	do Rumble, 0, 24
	again .rise, 4
	do Pose, AWAY | POSE_IDLE, 20
	roar AWAY
	do Begin
.phase1
	tell SHIELDED
	spiral 2, 12, 16
.ram
	ram_down
	dazed_unless_caught .ram, 90
	tell 0
	snipe 4
	rest 0
	do Stalk, 2, 50
	tell 0
	do Fan, 5
	rest 50
	goto .ram
.phase2
	roar SHIELDED
	travel GlideTo, TOP_CELL
	do Pose, ALOFT | POSE_ATTACK
	do Wall, 0, 84
	do Wall, HALF_TURN, 84
	do Wall, 0, 50
.pounce
	hot_pounce
	ring 8
	dazed_unless_caught .pounce, 60
	tell 0
	do Hatch, KIND_BAT
	spiral 4, 28, 4
	rest 50
	goto .pounce
.phase3
	roar SHIELDED
	travel GlideTo, TOP_CELL
	do Pose, ALOFT | POSE_ATTACK
	curtain ROOM_LEFT + 6, 24
	do Fan, 3
	curtain ROOM_RIGHT - 6, -24
	do Fan, 3
	drip 3, 20
.burrow
	burrow 34
	ring 8
	dazed_unless_caught .burrow, 60
	hop 0
	ring 4
	tell 0
	snipe 3
	rest 40
	goto .burrow
.phase4
	roar SHIELDED
	travel GlideTo, MIDDLE_CELL
	alight SHIELDED
	do Show, SHOW_TREMBLE, 20
.inferno
	do Ring, 2, 11
	do Ring, 2, 11
	do Ring, 2, 11
	do Drip
	again .inferno, 6
	pounce SHIELDED
	ring 4
.last
	ram_across
	ring 8
	dazed_unless_caught .last, 60
	tell 0
	do Fan, 5, 40
	do Wall, HALF_TURN
	rest 100
	goto .last
.death
	do Show, SHOW_BLASTS, 120
	roar AWAY
	do Pose, AWAY | POSE_DAZED
	do Show, SHOW_SPRAY, 50
	do Show, SHOW_SMOKE
	do Creep, -48, 100
	do Vanish
