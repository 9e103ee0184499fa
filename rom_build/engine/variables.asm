; The variables that the layout file declares.

INCLUDE "include/game.inc"

	reserve_variables

; Each of these shares the low byte of its address with its part of global_, so changing h moves between the two.
ASSERT SIZEOF_MIND == SIZEOF_ELEMENT && SIZEOF_TRAIL == SIZEOF_TEAR && SIZEOF_ORIGIN == SIZEOF_TEAR

SECTION "Minds", WRAM0, ALIGN[8, GLOBAL_ELEMENTS]
	reserve_minds

SECTION "Trails", WRAM0, ALIGN[8, GLOBAL_ISAAC_TEARS]
	reserve_trails

SECTION "Origins", WRAM0, ALIGN[8, GLOBAL_ENNEMY_TEARS]
	reserve_origins

SECTION "Background", WRAM0, ALIGN[9]
	reserve_background
wStatusTiles:: ds 2 * MAP_WIDTH ; rows 16 and 17, to CopyDirtyRows
