#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq has variables of its own

load helpers

places() {
    toon-validate --json "$@" | jq -r '"\(.line):\(.column) \(.severity)"' | paste -sd ' ' -
}

@test "valid TOON passes in silence" {
    given '# note\na[2]: 1,2\r\n\n' toon-validate
    gives ''
    given '# note\na[3]: 1,2\r\n\n' toon-validate
    fails 1 :2:2:
}

@test "each error that can be told apart is reported" {
    cat >in.toon <<'END'
a[3]: 1,2
t[3]{x,y}:
  1

  1,2,3
  "\q",2
a: 1
o:
   odd: 1
     under: 1
  bad[x]:
    - lost
  fine: 1
      deep: 1
l[2]:
  - 1
  stray: 1
no colon
END
    [ "$(places in.toon)" = "$(printf '%s error\n' 1:2 3:4 4:1 5:6 6:4 7:1 9:4 11:7 14:7 17:3 18:1 | paste -sd ' ' -)" ]
    run -1 toon-validate in.toon
}

@test "a file's own unit of indentation is reported once" {
    printf 'a:\n    b: 1\nc[2]:\n    - 1\n    - 2\nd[2]: 1\n' >in.toon
    [ "$(places in.toon)" = '2:5 error 6:2 error' ]
    [ "$(places --indent 4 in.toon)" = '6:2 error' ]
}

@test "trailing spaces are warned of, and do not fail" {
    printf 'a: 1 \nb: 2\n# c \r\n  \nd: "x" ' >in.toon
    [ "$(places in.toon)" = '1:5 warning 3:4 warning 4:2 warning 5:7 warning' ]
    run -0 toon-validate in.toon
}

@test "every file is checked, and the worst status wins" {
    echo 'a: 1' >good.toon
    echo 'a[2]: 1' >bad.toon
    given '' toon-validate bad.toon good.toon
    fails 1 'toon-validate: bad.toon:1:2: wrong count'
    given '' toon-validate missing.toon bad.toon
    fails 3 'missing.toon: cannot open' 'bad.toon:1:2'
}

@test "--quiet gives only the status" {
    given 'a[1]: 1 ' toon-validate -q
    gives ''
    given 'a[2]: 1 ' toon-validate -q
    fails 1
    [ -z "$stderr" ]
}

@test "--json gives one object a finding, whatever the file is called" {
    name=$'we"ird\n.toon'
    echo 'a[2]: 1' >"$name"
    run -1 toon-validate --json "$name"
    satisfies --arg name "$name" '.file == $name and (.message | test("count")) and has("hint")' <<<"$output"
}

@test "JSON is refused unless forced, and --spec 3 counts # lines" {
    given '{"a":1}' toon-validate
    fails 1 'looks like JSON'
    given '{"a":1}' toon-validate --force
    gives ''
    given '[1]{a}:\n  #x' toon-validate --spec 3
    gives ''
}

@test "ill-formed UTF-8 ends the checking" {
    printf 'a[2]: 1\nb: \xFF\nc[2]: 1\n' >in.toon
    [ "$(places in.toon)" = '1:2 error 2:4 error' ]
}
