; The room designs, which the build compiles from the text files in this folder.
;
; RoomPools has a count and a pointer to a table of designs for each pool: the three looks, then start,
; treasure, shop, secret and boss. A design is 63 terrain bytes, the cell where its prize falls, a count,
; and that many pairs of a kind and a cell.

INCLUDE "layout.inc"

SECTION "Room designs", ROMX, BANK[2]

INCLUDE "rooms.inc"
