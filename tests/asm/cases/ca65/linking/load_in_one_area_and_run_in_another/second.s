.export value
.data
value: .byte 7
