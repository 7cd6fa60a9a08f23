; differs: cc65 2.19 knows this CPU only as 65C02.
.setcpu "W65C02"
bbr0 $12, *+5  ; bytes: 0F 12 04
wai            ; bytes: CB
