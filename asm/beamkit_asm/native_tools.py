"""The flags of each native tool, grouped by role.

In "-I/--include-dir=", `/` joins the spellings of one flag, and the first is its name. A final `=`
means that it takes a value, and `:` that any value follows a colon. A role is the key of the kit's
own setting for the same thing, or one of the four below.
"""

PASSED = "passed"  # a project gives it in that tool's flags, and the dialect acts on it
IGNORED = "ignored"  # it changes no byte
BY_PRODUCT = "by-product"  # it names a file that the kit does not write, such as a map
QUESTION = "question"  # the tool prints an answer, and builds nothing

_RGBDS_IGNORED = "--color= -W/--warning="
_RGBDS_QUESTIONS = "-V/--version -h/--help"
_CC65_IGNORED = "-v/--verbose --color= --no-utf8 --large-alignment --warn-align-waste"
_CC65_QUESTIONS = "-V/--version -h/--help"

FLAGS = {
    "beebasm": {
        "sources": "-i=",
        "defines": "-D= -S=",
        "output": "-do= -o=",
        "symbols": "-labels=",
        "boot": "-boot=",
        "disc-base": "-di=",
        "disc-option": "-opt=",
        "disc-title": "-title=",
        "disc-cycle": "-cycle=",
        PASSED: "-d -dd",
        IGNORED: "-v -q -w -vc",
        QUESTION: "--help/-help/-h",
    },
    "ca65": {
        "defines": "-D=",
        "include": "-I/--include-dir= --bin-include-dir=",
        "output": "-o=",
        "listing": "-l/--listing=",
        PASSED: """-t/--target= --cpu= --feature= -i/--ignore-case -U/--auto-import -s/--smart
            -mm/--memory-model= --relax-checks""",
        IGNORED: f"""{_CC65_IGNORED} -g/--debug-info -d/--debug -W= --list-bytes= --pagelength=
            -x/--expand-macros -S/--segment-list --warnings-as-errors""",
        BY_PRODUCT: "--create-dep= --create-full-dep=",
        QUESTION: _CC65_QUESTIONS,
    },
    "ld65": {
        "sources": "--obj=",
        "link-config": "-C/--config=",
        "output": "-o=",
        "symbols": "-Ln=",
        PASSED: """-t/--target= -D/--define= -S/--start-addr= -u/--force-import= --cfg-path=
            --lib= -L/--lib-path= --obj-path= --allow-multiple-definition""",
        IGNORED: f"{_CC65_IGNORED} -vm -(/--start-group -)/--end-group --warnings-as-errors",
        BY_PRODUCT: "-m/--mapfile= --dbgfile=",
        QUESTION: _CC65_QUESTIONS,
    },
    "cl65": {  # which runs those two, so a role may be the tool that is given the flag
        "ca65": """--cpu= --feature= -mm/--memory-model= --bin-include-dir= -l/--listing=
            --create-dep= --create-full-dep=""",
        "ld65": """-C/--config= --cfg-path= -u/--force-import= -L/--lib-path= --obj= --obj-path=
            --start-addr= -Ln= -m/--mapfile=""",
        PASSED: """-t/--target= -c -o= --asm-define= --asm-include-dir= -Wa/--asm-args=
            -Wl/--ld-args= --no-target-lib""",
        IGNORED: f"""{_CC65_IGNORED} -g/--debug-info -d/--debug -vm --list-bytes= -D= -W= -Wc=
            -I/--include-dir= -O -Oi -Or -Os -Oir -Ois -Ors -Oirs -Osir -Cl -T/--add-source -r
            --standard= --codesize= --static-locals""",
        QUESTION: _CC65_QUESTIONS,
    },
    "mads": {
        "defines": "-d:",
        "include": "-i:",
        "output": "-o:",
        "listing": "-l:",
        "symbols": "-t:",
        PASSED: "-b: -c -f -fv: -m: -x",
        IGNORED: "-bc -ml: -p -s -u -vu -xp",
        BY_PRODUCT: "-hc: -hm:",
    },
    "rgbasm": {
        "defines": "-D/--define=",
        "include": "-I/-i/--include=",
        "output": "-o/--output=",
        PASSED: """-b/--binary-digits= -E/--export-all -g/--gfx-chars= -P/--preinclude=
            -p/--pad-value= -Q/--q-precision= -l/--auto-ldh -L/--preserve-ld -H/--nop-after-halt
            -h/--halt-without-nop""",
        IGNORED: f"""{_RGBDS_IGNORED} -r/--recursion-depth= -B/--backtrace= -X/--max-errors=
            -v/--verbose -w -MC -MG -MP -MT= -MQ=""",
        BY_PRODUCT: "-M/--dependfile=",
        QUESTION: "-V/--version --help",  # Makefiles that have -h mean what it was before 0.8.
    },
    "rgblink": {
        "link-config": "-l/--linkerscript=",
        "output": "-o/--output=",
        "symbols": "-n/--sym=",
        PASSED: "-d/--dmg -O/--overlay= -p/--pad= -S/--scramble= -t/--tiny -w/--wramx -x/--nopad",
        IGNORED: f"{_RGBDS_IGNORED} -B/--backtrace= -v/--verbose -M/--no-sym-in-map",
        BY_PRODUCT: "-m/--map=",
        QUESTION: _RGBDS_QUESTIONS,
    },
    "rgbfix": {
        "output": "-o/--output=",
        PASSED: """-C/--color-only -c/--color-compatible -f/--fix-spec= -i/--game-id=
            -j/--non-japanese -k/--new-licensee= -l/--old-licensee= -m/--mbc-type=
            -n/--rom-version= -p/--pad-value= -r/--ram-size= -s/--sgb-compatible -t/--title=
            -v/--validate -L/--logo=""",
        IGNORED: f"{_RGBDS_IGNORED} -w -O/--overwrite",
        QUESTION: _RGBDS_QUESTIONS,
    },
}
