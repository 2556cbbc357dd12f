#!/usr/bin/env bats
# toon-batch.sh -S, through GNU parallel and an sshd of the test's own on 127.0.0.1.
# shellcheck disable=SC2154 # run sets stderr

load ../helpers
load ../toon-batch

# The session has its own HOME, TMPDIR and PATH, and logs its command.
write_server_files() {
    ssh-keygen -q -t ed25519 -N '' -f host_key
    ssh-keygen -q -t ed25519 -N '' -f key
    mkdir home tmp bin
    cat >session <<END
cd "$server/home" && echo "\$SSH_ORIGINAL_COMMAND" >>"$server/commands"
HOME="$server/home" TMPDIR="$server/tmp" TOON_BIN="$server/bin" PATH="$server/bin:/usr/bin:/bin" \\
    exec sh -c "\$SSH_ORIGINAL_COMMAND"
END
    echo "far $(<host_key.pub)" >known_hosts
    cat >sshd_config <<END
ListenAddress 127.0.0.1
HostKey "$server/host_key"
AuthorizedKeysFile "$server/key.pub"
PidFile none
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
DisableForwarding yes
SetEnv HOME="$server/home" ZDOTDIR="$server/home"
ForceCommand sh "$server/session"
END
}

# Whatever the login, ssh reaches this server and no other.
write_client_files() {
    cat >ssh_config <<END
HostName 127.0.0.1
Port $port
HostKeyAlias far
IdentityFile "$server/key"
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile "$server/known_hosts"
GlobalKnownHostsFile /dev/null
BatchMode yes
END
    export PARALLEL_SSH="ssh -F $server/ssh_config"
}

sshd_has_started_or_ended() {
    grep -qs 'Server listening' log || ! kill -0 "$sshd_pid" 2>/dev/null
}

# Root's sshd insists on /run/sshd. Where that is missing, it gets a /run that only it can see.
start_sshd() {
    local sshd=("$(PATH=$PATH:/usr/sbin command -v sshd)" -D -e -f "$server/sshd_config")
    if [[ $EUID -eq 0 && $(uname) == Linux && ! -d /run/sshd ]]; then
        sshd=(unshare -m sh -c
            'mount -t tmpfs -o mode=755 tmpfs /run && mkdir /run/sshd && exec "$@"' sh "${sshd[@]}")
    fi
    for _ in 1 2 3 4 5; do
        port=$((20000 + RANDOM % 10000))
        "${sshd[@]}" -p $port >log 2>&1 3>&- &
        sshd_pid=$!
        eventually sshd_has_started_or_ended || break
        ! grep -q 'Server listening' log || return 0
    done
    cat log
    return 1
}

setup() {
    common_setup
    server=$BATS_TEST_TMPDIR/server
    mkdir "$server" && cd "$server" || return
    write_server_files
    start_sshd
    write_client_files
    ln -s "$ROOT/scripts/toon-batch.sh" "$BIN/toon-decode" bin/
    cat >bin/toon-encode <<END
#!/bin/sh
echo "\$*" >>"$server/encoded"
exec "$BIN/toon-encode" "\$@"
END
    chmod +x bin/toon-encode
    cd ../work && mkdir src
}

teardown() {
    [ -z "${sshd_pid:-}" ] || { kill "$sshd_pid" && wait "$sshd_pid"; } || true
}

@test "the other machine converts the files, and they match a local run" {
    local name
    mkdir $'src/a\nfolder'
    for name in plain 'a b' -o $'a\nfolder/{}' "it's \$HOME" 'back\n'; do
        echo '{"a":[1,2]}' >"src/$name.json"
    done
    echo '{"n":1}' >src/lines.JSONL
    printf '"x%03000000d"' 0 >src/large.json
    toon-batch.sh encode src here -- --name "{} it's; \$x" -d $'\t'
    # From here on, this machine cannot convert a file.
    mkdir bin
    printf '#!/bin/sh\nexit 1\n' >bin/toon-encode
    chmod +x bin/toon-encode
    TOON_BIN=$PWD/bin run --separate-stderr \
        toon-batch.sh -S far,1/farther encode src $'the re\n' -- --name "{} it's; \$x" -d $'\t'
    gives ''
    diff -r here $'the re\n'
    [ "$(grep -c ' -o out/' "$server/encoded")" -eq 8 ]
    prints_nothing ls -A "$server/tmp"
    run -1 grep -F "$PWD" "$server/commands" "$server/encoded"
}

@test "with nothing to do, no machine is called" {
    echo 1 >src/a.json
    toon-batch.sh -j 1 -S far encode src out
    rm "$server/commands"
    run --separate-stderr toon-batch.sh -S far encode src out
    gives ''
    [ ! -e "$server/commands" ]
}

@test "errors and warnings carry the files' real names" {
    echo '{"a":' >src/bad.json
    echo '[NaN]' >src/nan.json
    echo 1 >src/good.json
    run --separate-stderr toon-batch.sh -j 2 -S far encode src out
    fails 1 src/bad.json:2:1: 'src/nan.json:1:2: warning' '2 done, 0 up to date, 1 failed'
    [ "$(echo out/*)" = 'out/good.toon out/nan.toon' ]
}

@test "decode, and upgrade in place, work there too" {
    printf 't[1]{a,b}:\n  #1,2\n' >src/rows.toon
    printf '#a: 1\nb: 2\n' >src/differs.toon
    run --separate-stderr toon-batch.sh -j 2 -S far upgrade src src
    fails 1 'src/differs.toon: left alone'
    [[ $(<src/differs.toon) == $'#a: 1\nb: 2' && -s $server/encoded ]]
    run --separate-stderr toon-batch.sh -j 2 -S far decode src out -- -c
    gives ''
    [ "$(<out/rows.json)" = '{"t":[{"a":"#1","b":2}]}' ]
}

@test "what comes back is not written through a link" {
    put src/a.json 1
    put src/b/c/d.json 2
    put src/good.json 3
    mkdir out elsewhere
    ln -s ../src/good.json out/a.toon
    ln -s ../elsewhere out/b
    batch -j 1 -S far encode src out
    fails 1 'a.toon is a link' 'b/c/d.toon is behind the link b' '1 done'
    holds src/good.json 3
    holds out/good.toon '3\n'
    prints_nothing ls -A elsewhere
    [ "$(grep -c ' in/' "$server/encoded")" -eq 1 ]
}

@test "pack runs there with this machine's tokenizer, and its notes are not lost" {
    needs toon-pack
    cat >"$server/bin/toon-pack" <<END
#!/bin/sh
echo "\$TOON_TOKENIZER \$*" >>"$server/packed"
exec "$BIN/toon-pack" "\$@"
END
    chmod +x "$server/bin/toon-pack"
    seq 90 | sed 's/.*/{"id":&}/' >src/long.jsonl
    put src/short.json '{"a":1}'
    TOON_TOKENIZER=cl100k_base batch -j 1 -S far pack src out -- --max-tokens 40
    fails 0 'toon-pack: src/long.jsonl: dropped '
    toon-pack -t cl100k_base src/short.json | cmp - out/short.toon
    [ "$(grep -c '^cl100k_base .* in/' "$server/packed")" -eq 2 ]
}

@test "a machine without toon-pack is reported, and its jobs are done here" {
    needs toon-pack
    [ ! -e /usr/bin/toon-pack ] || skip 'toon-pack is installed here'
    rm "$server/bin/toon-batch.sh"
    cp -R "$ROOT/scripts/toon-batch.sh" "$ROOT/scripts/lib" "$server/bin/"
    put src/a.json 1
    batch -j 1 -S far pack src out
    fails 3 'cannot find toon-pack' 'the rest are done on this machine'
    holds out/a.toon '1\n'
}

@test "--exclude and --delete hold with other machines" {
    put src/gone.json 1
    put src/private.json 2
    toon-batch.sh -j 1 -S far --exclude 'priv*' encode src out
    mv src/gone.json src/new.json
    batch -j 1 -S far --exclude 'priv*' --delete encode src out
    fails 0 'removed out/gone.toon'
    [[ $(ls out) == new.toon && $(grep -c ' in/' "$server/encoded") -eq 2 ]]
}

@test "a machine with another version is reported, and its jobs are done here" {
    echo 1 >src/a.json
    rm "$server/bin/toon-batch.sh"
    printf '#!/bin/sh\necho toon-batch.sh 0.1\n' >"$server/bin/toon-batch.sh"
    chmod +x "$server/bin/toon-batch.sh"
    run --separate-stderr toon-batch.sh -j 1 -S far encode src out
    fails 3 "needs toon-tools $(toon-decode -V | cut -d ' ' -f 2-) on its PATH" \
        'the rest are done on this machine'
    [ "$(<out/a.toon)" = 1 ]
}

@test "a machine that refuses the login is reported, and its jobs are done here" {
    echo 1 >src/a.json
    : >"$server/key.pub"
    run --separate-stderr toon-batch.sh -S far encode src out
    fails 3 'Permission denied' 'not all jobs came back from far'
    [ "$(<out/a.toon)" = 1 ]
}

@test "what comes back replaces only what was written here, and is as private as its source" {
    umask 022
    put src/own/a.json 1 && put src/b.json 2 && put src/c.json 3 && put src/d.json 4
    chmod 700 src/own && chmod 600 src/b.json
    put out/c.toon mine
    batch -j 1 -S far encode src out
    fails 1 'kept out/c.toon' '3 done'
    holds out/c.toon mine
    mode_is 700 out/own
    mode_is 600 out/b.toon
    mode_is 644 out/d.toon
    put out/d.toon edited
    batch -j 1 -S far encode src out
    fails 1 'kept out/d.toon, as it has changed'
    batch --force -j 1 -S far encode src out
    gives ''
    holds out/c.toon '3\n'
    holds out/d.toon '4\n'
}

@test "the other machine tells packed files from plain ones as this one does" {
    needs toon-pack
    seq 30 | jq -cs 'map({id: ., env: "production"})' >src/log.json
    seq 30 | jq -cs '{"(=in every row)": {env: "production"}, "(=rows)": map({id: .})}' >src/rows.json
    toon-batch.sh --exclude log.json encode src out
    toon-pack src/log.json >out/log.toon
    batch -j 1 -S far decode out back -- -c
    gives ''
    diff -r -x .toon-batch src back
    batch -j 1 -S far --no-unpack decode out plain
    gives ''
    satisfies 'has("(=rows)")' plain/log.json
}
