; The room designs, which the build compiles from the text files in this folder.
;
; RoomPools has a count, a bank and a table of designs for each pool: the three looks, then the other places in their
; order. FloorFights lists the designs of its look's pool that each floor draws from. A design is its name, 63 terrain
; bytes, the cell where its prize falls, a count, and that many pairs of a kind and a cell.

INCLUDE "layout.inc"

MACRO fights ; floor, count, designs
	ASSERT \2 >= FIRST_FLOOR_FIGHTS - 1 + \1, "Floor \1 has more fights than designs"
	SHIFT
	db \#
ENDM

SECTION "Room pools", ROM0

INCLUDE "rooms.inc"

ASSERT TRIAL_ROOMS % 4 == 0, "Four floors take the trials in turn, so their number must be a multiple of four"
