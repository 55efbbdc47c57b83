# In ~/.zshrc: source <(netkeel completion zsh)
_netkeel() {
    local -a rows offered keys
    local row
    rows=("${(@f)$("${words[1]/#\~\//$HOME/}" completion zsh --line "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)}")
    for row in "${(@)rows[2,-1]}"; do
        case $row in
            *$'\t'*) offered+=("${row/$'\t'/:}") ;;
            *=) keys+=("$row") ;;
            *) offered+=("${row//:/\\:}") ;;
        esac
    done
    _describe netkeel offered -- keys -S ''
    [[ $rows[1] == files ]] && _files
    (( compstate[nmatches] ))
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _netkeel netkeel
