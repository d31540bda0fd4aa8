# Writes a made-up profile: `samples` draws from `stacks` distinct stacks over `functions` functions.
#
#   awk -v format=perf-script|firefox|igprof|callgrind|heap -v samples=N -v stacks=N -v functions=N

# Park and Miller's generator, whose products a double holds exactly, so every awk agrees.
function below(bound) {
    seed = seed * 16807 % 2147483647
    return seed % bound
}

function name(id) {
    return "app::part_" id % 97 "::Worker<long>::step_" id "(std::string const&)"
}

# A call tree in which each node hangs from the one before or, more seldom, from one of its callers.
function grow_tree(    node, at) {
    parent[0] = -1
    depth[0] = 1
    for (node = 1; node < stacks; node++) {
        for (at = node - 1; at > 0 && below(100) < 30 + depth[at]; ) at = parent[at]
        parent[node] = at
        depth[node] = depth[at] + 1
        callee[node] = below(functions)
    }
}

function perf_script(    sample, at) {
    for (sample = 0; sample < samples; sample++) {
        printf "app 4242 %.6f:    1000000 cpu-clock:\n", 100 + sample / 1000
        for (at = below(stacks); at >= 0; at = parent[at])
            printf "\t%16x %s+0x1c (/usr/bin/app)\n", 4198400 + callee[at] * 64, name(callee[at] + 0)
        print ""
    }
}

function column(key, count, kind,    i) {
    printf "\"%s\":[", key
    for (i = 0; i < count; i++) {
        if (i) printf ","
        if (kind == "name") printf "\"%s\"", name(i)
        else if (kind == "parent" && !i) printf "null"
        else printf "%d", kind == "parent" ? parent[i] : kind == "callee" ? callee[i] : kind == "draw" ? below(stacks) : i
    }
    printf "]"
}

function firefox() {
    printf "{\"meta\":{\"preprocessedProfileVersion\":49},\"libs\":[],\"threads\":[{\"name\":\"app\","
    column("stringArray", functions, "name")
    printf ",\"funcTable\":{"; column("name", functions)
    printf "},\"frameTable\":{"; column("func", functions)
    printf "},\"stackTable\":{"; column("frame", stacks, "callee")
    printf ","; column("prefix", stacks, "parent")
    printf "},\"samples\":{"; column("stack", samples, "draw")
    print "}}]}"
}

function igprof(    node, id) {
    print "P=(HEX ID=1 N=(app) T=0.000000)"
    print "C1 FN0=(F0=(/usr/bin/app)+0 N=(main))+1 V0=(MEM_TOTAL):(1,8,8)"
    for (node = 1; node < stacks; node++) {
        id = callee[node] + 1
        printf "C%x FN%x%s+1 V0:(1,%x,8)\n", depth[node], id, defined[id]++ ? "" : "=(F0+0 N=(" name(id) "))", 1 + below(4096)
    }
}

function reference(id) {
    return "(" id + 1 ")" (defined[id]++ ? "" : " " name(id))
}

function callgrind(    node, line, cost, total) {
    print "# callgrind format\ncreator: callgrind-3.19.0\nevents: Ir\nfl=(1) app.cc"
    for (node = 1; node < stacks; node++) {
        print "fn=" reference(callee[node])
        for (line = 0; line < samples / stacks; line++) {
            total += cost = 1 + below(500)
            print line ? "+1" : 1, cost
        }
        if (callee[node] + 1 < functions) print "cfn=" reference(callee[node] + 1) "\ncalls=1 1\n* 1"
    }
    printf "totals: %.0f\n", total
}

function heap(    sample, at) {
    printf "heap profile: %d: %d [ %d: %d] @ heapprofile\n", samples, samples * 64, samples, samples * 64
    for (sample = 0; sample < samples; sample++) {
        printf " 1: 64 [ 1: 64] @"
        for (at = below(stacks); at >= 0; at = parent[at]) printf " 0x%x", 4198400 + callee[at] * 64
        print ""
    }
    print "\nMAPPED_LIBRARIES:"
}

BEGIN {
    seed = 1
    grow_tree()
    if (format == "perf-script") perf_script()
    else if (format == "firefox") firefox()
    else if (format == "igprof") igprof()
    else if (format == "callgrind") callgrind()
    else heap()
}
