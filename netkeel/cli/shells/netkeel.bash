# In ~/.bashrc: source <(netkeel completion bash)
_netkeel() {
    local line=${COMP_LINE:0:COMP_POINT} kind word meaning
    # Bash replaces only what follows the last = or : of the word.
    local whole=${line##*[[:space:]\"\']}
    local kept=${whole%"$2"}
    COMPREPLY=()
    {
        read -r kind
        while IFS=$'\t' read -r word meaning; do
            COMPREPLY+=("${word#"$kept"}")
        done
    } < <("${1/#\~\//$HOME/}" completion bash --line "$line" 2>/dev/null)
    if [[ $kind == files ]]; then
        compopt -o filenames
        while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$2")
    fi
    [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *= ]] && compopt -o nospace
    return 0
}
complete -F _netkeel netkeel
