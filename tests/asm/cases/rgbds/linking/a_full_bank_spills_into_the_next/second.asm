SECTION "c", ROMX[$5000], BANK[7]
Far: ds 1  ; label: 07:5000 Far
