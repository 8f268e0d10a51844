/* A guest's code and constants lie apart from the lab's, so that their size can be read. */
INPUT({object} libgcc.a)

SECTIONS
{
  .guest.text : ALIGN(4) { *{object}(.text .text.*) . = ALIGN(4); } > FLASH
} INSERT AFTER .text;

SECTIONS
{
  .guest.tdata : ALIGN(8) { *(.tdata .tdata.*) } > {constants}
  .guest.tbss : ALIGN(8) { *(.tbss .tbss.*) } > {constants}
  .guest.rodata : ALIGN(4)
  {
    physlab_lab_first_constructor = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    physlab_lab_last_constructor = .;
    *{object}(.rodata .rodata.* .srodata .srodata.*)
    . = ALIGN(4);
  } > {constants}
} INSERT AFTER .rodata;

physlab_lab_tls = ADDR(.guest.tdata);
physlab_lab_tls_filled = SIZEOF(.guest.tdata);
physlab_lab_tls_zeroed = SIZEOF(.guest.tbss);
/* How far on Arm the thread pointer lies before that data. */
__arm32_tls_tcb_offset = 8;
_guest_data_bytes = {data};
