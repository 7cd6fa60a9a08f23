# Every bash in a build starts by reading this. It tells `kit init` of each command, and waits.

# Sends its arguments, and runs the reply. Meanwhile descriptor 8 shows where its output goes.
__kit_ask() {
    local reply
    {
        printf '%s\0' "$KIT_INIT_TOKEN" $# "$@" >&9
        IFS= read -r -d '' reply <&9
    } 8>&1 9<>"/dev/tcp/127.0.0.1/$KIT_INIT_PORT"
    eval "$reply"
}

# The same, with the folder and the environment.
__kit_tell() {
    local name variables=() IFS=$'\n'
    for name in $(compgen -e); do variables+=("$name=${!name-}"); done
    __kit_ask "$1" "$PWD" ${#variables[@]} "${variables[@]}" "${@:2}"
}

__kit_tool() {
    __kit_tell tool "$@"
    return "$__kit_status"
}

# In place of /bin/sh, which cannot be followed.
__kit_script() {
    KIT_INIT_AS_SH=1 "$BASH" "$@"
}

# `make` gives this each line of a recipe, in place of its shell.
__kit_recipe() {
    __kit_tell recipe "${KIT_INIT_TARGET-}" "${KIT_INIT_PREREQUISITES-}" "${@: -1}"
    unset KIT_INIT_TARGET KIT_INIT_PREREQUISITES
    __kit_script "$@"
    __kit_tell finished $?
    exit "$__kit_status"
}

# Its arguments are the script's own, so that the reply can ask what $1 is.
__kit_command() {
    local status=$? __kit_expansions= __kit_skips=
    case $BASH_COMMAND in __kit_*) return 0 ;; esac
    case " ${FUNCNAME[*]:1}" in *" __kit_"*) return 0 ;; esac
    if [ -n "${__kit_has_skipped-}" ]; then shopt -u extdebug; set -T; __kit_has_skipped=; fi
    KIT_INIT_NODE=$__kit_parent
    __kit_tell command $$ "${BASHPID-}" "$BASH_SUBSHELL" "$status" "${BASH_SOURCE[1]-}" \
        "${BASH_EXECUTION_STRING-}" "$BASH_COMMAND"
    if [ -n "$__kit_expansions" ]; then eval "$__kit_expansions"; fi
    if [ -z "$__kit_skips" ]; then return 0; fi
    # With extdebug on, bash skips a command if its DEBUG trap fails.
    shopt -s extdebug
    __kit_has_skipped=1
    return 1
}

# A script that is installed, as pyenv's python is, is a tool like any other.
if [ -z "${BASH_EXECUTION_STRING-}" ] && [[ $0 == /* && $0 != "$KIT_INIT_FOLDER"/* ]]; then
    KIT_INIT_UNTRACED=1
fi
if [ -z "${KIT_INIT_UNTRACED-}" ]; then
    # /bin/sh's echo knows \n.
    if [ -n "${KIT_INIT_AS_SH-}" ]; then shopt -s xpg_echo; fi
    unset KIT_INIT_AS_SH
    for __kit_name in $KIT_INIT_TOOLS; do
        eval "$__kit_name() { __kit_tool $__kit_name \"\$@\"; }"
    done
    __kit_parent=$KIT_INIT_NODE
    set -T
    trap '__kit_command "$@" && :' DEBUG  # the && keeps `set -e` from seeing a failure
else
    unset KIT_INIT_UNTRACED
fi
