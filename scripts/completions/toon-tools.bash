# Completion for every toon-tools command. Options and their values come from the command's --help.

_toon_tools() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} script='' word
    local commands=("$1") command
    if [[ $current == -* ]]; then
        script='s/^ +(-., )?(--[a-z0-9-]+).*/\2/p'
    elif [[ $previous =~ ^-[a-z0-9-]+$ ]]; then
        [[ $1 != *toon-batch.sh ]] || commands=(toon-encode toon-pack) # it passes their options on
        # A value in lower case stands for itself, and "WORD (default), ..." lists the choices.
        script="/^ +(-., )?${previous}[ ,]/!d"'
            s/.*--[a-z-]+ ([a-z0-9]+)  .*/\1/p
            s/ (or )?a .*//; s/,| or//g; s/.*  ([^ ]+) \(default[^)]*\)/\1/p'
    elif ((COMP_CWORD == 1)); then
        script='1!d; s/\|/ /g; s/.*\.\.\. ([a-z ]+) .*/\1/p'
    fi
    COMPREPLY=()
    [[ -n $script ]] || return 0
    for word in $(for command in "${commands[@]}"; do "$command" --help; done | sed -nE "$script"); do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done
}

complete -o default -F _toon_tools toon-encode toon-decode toon-validate toon-count toon-pack \
    toon-fit toon-run toon-mcp toon-claude-shell \
    toon-batch.sh toon-eval.sh fact-extract.sh fact-store fact-report.sh knowledge-search
