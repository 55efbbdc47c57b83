# In ~/.config/fish/config.fish: netkeel completion fish | source
function __netkeel_complete
    set -l program (string replace -r '^~/' "$HOME/" -- (commandline -opc)[1])
    set -l rows ($program completion fish --line (commandline -cp | string collect) 2>/dev/null)
    string join \n -- $rows[2..]
    test "$rows[1]" = files; and __fish_complete_path (commandline -ct)
end
complete --command netkeel --no-files --arguments '(__netkeel_complete)'
