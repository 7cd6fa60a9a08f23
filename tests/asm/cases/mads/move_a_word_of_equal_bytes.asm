    opt h-
    org $2000
    org $2020
here mwa #here $80  ; bytes: A9 20 85 80 A9 20 85 81
