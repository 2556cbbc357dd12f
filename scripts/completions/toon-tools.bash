# Completion for every toon-tools command. Options come from the command's own --help.

_toon_tools() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words='' word
    case ${1##*/}:$previous in
    toon-encode:-d | *:--delimiter) words='comma tab pipe' ;;
    *:-t | *:--tokenizer) words='o200k_base cl100k_base claude-3 claude-4.7' ;;
    toon-fit:--hook) words='claude' ;;
    *:--spec) words='3 4' ;;
    toon-pack:--format) words='auto toon packed json text' ;;
    knowledge-search:--format) words='json toon table compact detailed inject' ;;
    toon-batch.sh:"$1") words='encode pack decode upgrade' ;;
    esac
    [[ $current != -* ]] || words=$("$1" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
    COMPREPLY=()
    for word in $words; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$word")
    done
}

complete -o default -F _toon_tools toon-encode toon-decode toon-validate toon-count toon-pack \
    toon-fit toon-run toon-mcp toon-claude-shell \
    toon-batch.sh toon-eval.sh fact-extract.sh fact-store fact-report.sh knowledge-search
