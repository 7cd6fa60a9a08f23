"""The documented entry points of each operating system, by address."""

JUMP_SIZE = 3


def _jump_table(start: int, names: str) -> dict[int, str]:
    """A dash is an entry with no documented use."""
    entries = enumerate(names.split())
    return {start + JUMP_SIZE * index: name for index, name in entries if name != "-"}


ACORN = _jump_table(
    0xFFB9,
    """OSRDRM VDUCHR OSEVEN GSINIT GSREAD NVRDCH NVWRCH OSFIND OSGBPB OSBPUT OSBGET OSARGS OSFILE
    OSRDCH OSASCI""",
) | {0xFFE7: "OSNEWL", **_jump_table(0xFFEE, "OSWRCH OSWORD OSBYTE OSCLI")}

ATARI = _jump_table(
    0xE450,
    """DISKIV DSKINV CIOV SIOV SETVBV SYSVBV XITVBV SIOINV SENDEV INTINV CIOINV BLKBDV WARMSV COLDSV
    RBLOKV CSOPIV PUPDIV SLFTSV PHENTV PHUNLV PHINIV""",
) | {
    0xD800: "AFP",
    0xD8E6: "FASC",
    0xD9AA: "IFP",
    0xD9D2: "FPI",
    0xDA44: "ZFR0",
    0xDA46: "ZF1",
    0xDA60: "FSUB",
    0xDA66: "FADD",
    0xDADB: "FMUL",
    0xDB28: "FDIV",
    0xDD40: "PLYEVL",
    0xDD89: "FLD0R",
    0xDD8D: "FLD0P",
    0xDD98: "FLD1R",
    0xDD9C: "FLD1P",
    0xDDA7: "FST0R",
    0xDDAB: "FST0P",
    0xDDB6: "FMOVE",
    0xDDC0: "EXP",
    0xDDCC: "EXP10",
    0xDECD: "LOG",
    0xDED1: "LOG10",
}

COMMANDER_X16 = {
    **_jump_table(
        0xFEA8,
        """extapi16 extapi - MCIOUT i2c_batch_read i2c_batch_write BSAVE kbdbuf_peek
        kbdbuf_get_modifiers kbdbuf_put i2c_read_byte i2c_write_byte monitor entropy_get
        keymap console_set_paging_message console_put_image console_init console_put_char
        console_get_char memory_fill memory_copy memory_crc memory_decompress
        sprite_set_image sprite_set_position FB_init FB_get_info FB_set_palette
        FB_cursor_position FB_cursor_next_line FB_get_pixel FB_get_pixels FB_set_pixel
        FB_set_pixels FB_set_8_pixels FB_set_8_pixels_opaque FB_fill_pixels FB_filter_pixels
        FB_move_pixels GRAPH_init GRAPH_clear GRAPH_set_window GRAPH_set_colors
        GRAPH_draw_line GRAPH_draw_rect GRAPH_move_rect GRAPH_draw_oval GRAPH_draw_image
        GRAPH_set_font GRAPH_get_char_size GRAPH_put_char MACPTR enter_basic CLOSE_ALL
        clock_set_date_time clock_get_date_time joystick_scan joystick_get LKUPLA LKUPSA
        screen_mode screen_set_charset - mouse_config mouse_get JSRFAR mouse_scan fetch stash""",
    ),
    0xFF7D: "PRIMM",
    **_jump_table(
        0xFF81,
        """CINT IOINIT RAMTAS RESTOR VECTOR SETMSG SECOND TKSA MEMTOP MEMBOT SCNKEY SETTMO ACPTR
        CIOUT UNTLK UNLSN LISTEN TALK READST SETLFS SETNAM OPEN CLOSE CHKIN CHKOUT CLRCHN
        CHRIN CHROUT LOAD SAVE SETTIM RDTIM STOP GETIN CLALL UDTIM SCREEN PLOT IOBASE""",
    ),
}
