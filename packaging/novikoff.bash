# shellcheck shell=bash
# Completion for bash, and for zsh after bashcompinit. The options come from the program's --help.
_novikoff() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} help choices
  if [ "$COMP_CWORD" -eq 1 ]; then
    choices="train predict eval explain export separable verify --help --version"
  else
    help=$("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help 2>/dev/null)
    if [[ $word == -* ]]; then
      choices=$(grep -oE '^  (-.,)?--[a-z0-9-]+' <<<"$help" | tr , ' ')
    elif [[ $previous == --* ]]; then
      choices=$(grep -oE -- "^  $previous [a-z|-]+( |$)" <<<"$help" | cut -d ' ' -f 4 | tr '|' ' ')
    fi
  fi
  # With no match, the shell completes file names.
  # shellcheck disable=SC2207
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _novikoff novikoff
