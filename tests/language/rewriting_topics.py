"""The grammar of each topic's random claim files. ``rewriting_files`` says how to read one.

A ``probe`` compares a number with a constant, which the run then sets to that number's value. So about half of
the probes are true, and they notice any change of the value.
"""

from tests.language.rewriting_files import Topic

CONSTANTS = """
    constant: 0; 1; 2; -1; (1/2); (1/4); (2/3)
    small: 0; (1/5); (1/4); (1/3)
    large: (1/2); (2/3); (3/4); 1
    whole: 1; 2
    relation: =; =; <=; >=; <; >; !=
    order: <=; >=; <; >
    side: lower; upper
    rule: lower; upper; regular_lower; regular_upper
"""
GAMBLES = """
    gamble: <atom>; <event>; (<gamble> + <gamble>); (1*<gamble> - <gamble>); (<constant> * <gamble>)
    gamble: (<gamble> - <constant>); (<gamble> * <event>); abs(<gamble> - 1); max(1*<gamble>, <gamble>)
    gamble: cases(<event>, <gamble>, <constant>); sum over whole 1..2: (<item> * <gamble>)
    event: <atom>; <atom>; (not <event>); (<event> and <event>); (<event> or <event>); (<gamble> <order> <constant>)
    condition: <atom>; (not <atom>); (<atom> or <event>)
"""
LOGIC = """
    claim: claim <whole_statement>; claim <whole_statement>; refute <whole_statement>
    whole_statement: <statement>; <statement>; <probe>; <probe>
    whole_statement: for over whole 1..2: (<item> * <number> <order> <number>)
    probe: (<number> <relation> <constant>)
    statement: (<number> <order> <number>); (not <statement>); (<statement> and <statement>)
    statement: (<statement> or <statement>); any over whole 1..2: (<number> <order> <item> / 3)
    number: (<number> + <number>); (1 - <number>); sum over whole 1..2: (<item> * <number>)
"""
OUTCOMES = """
    atom: $a; $b; $c
    gamble: <row>; <row>
    event: (1*<gamble> in {0, 2})
"""
ASSUMPTIONS = """
    assumption: P(<atom>) >= <small>; P(<atom>) >= <small>; P(<atom>) <= <large>; P(<atom>) >= P(<atom>)
    assumption: P(<event> | <condition>) >= <small>; desirable(<atom> - <small>); lower(<atom>) = <small>
"""
PREVISIONS = """
    number: <side>(<gamble>); <side>(<gamble>); <side>(<gamble>); <rule>(<gamble> | <condition>)
    statement: desirable(<gamble>); almost_desirable(<gamble> - <constant>); coherent; consistent
"""
OF_MODELS = """
    number: <model>.<side>(<gamble>); <model>.<side>(<gamble>); <model>.<rule>(<gamble> | <condition>)
"""
PLAIN = CONSTANTS + GAMBLES + OUTCOMES + ASSUMPTIONS
PAIR = "atom: ($X[<whole>] = $h); ($X[<whole>] = $t); ($X[1] = $X[2])\n"

TOPICS = [
    Topic(
        "plain",
        """
    outcomes %outcomes
    gamble $f := <row>
    ? event $A := <event>
    assume <assumption>
    ? assume <assumption>
    ---
    ? number $v := <number>
    """,
        PLAIN,
        LOGIC
        + PREVISIONS
        + """
    number: max(1*<gamble>); <side>(<gamble> - <number>); max over gamble [$a, $b, $f]: <side>(<item>)
    number: sum(<members>); size(<members>); size({1*<gamble>, 1*<gamble>, 1*$f}); <side>(<by_name>)
    number: <side>(cases(<listed> = 1*<listed>, 1, 0)); <side>(cases(<listed> in {0, 2}, 1, 0))
    listed: $f; <row>
    members: {<number>, <number>}; {<whole>, <whole>, 1}
    statement: everywhere(<event>); somewhere(<event>); (<number> in <members>)
    """,
        padding="split",
    ),
    Topic(
        "outcomes",
        """
    outcomes %outcomes
    gamble $f := <row>
    assume <assumption>
    ---
    """,
        PLAIN + "outcome: $a; $b; $c",
        LOGIC
        + PREVISIONS
        + """
    number: size(<event>); $f(<outcome>); sum over outcome {$a, $b, $c}: ($f(<item>) * <side>(<item>))
    number: sum({$f($own) for $own in outcomes}); sum(1 for $own in {$f($own2) for $own2 in outcomes})
    statement: all(lower($own) <order> <small> for $own in subsets)
    """,
    ),
    Topic(
        "variables",
        """
    variable $X[1..2] in {%outcomes}
    variable $N in 0..1
    ? event $A := <event>
    assume <assumption>
    ? assume P($X[$own] = $h) >= <small> for $own in 1..2
    ---
    """,
        CONSTANTS + GAMBLES + ASSUMPTIONS + PAIR + "atom: ($N = 1)\ngamble: $N\nevent: ($X[1..2] = ($h, $t))",
        LOGIC
        + PREVISIONS
        + """
    event: all over whole 1..2: ($X[<item>] = $h)
    number: size(model.maximal({1*<gamble>, 1*<gamble>, 1*<gamble>}))
    number: size(model.maximal({(<atom> and $X[2] = $own) - 1/2 for $own in {$h, $t}}))
    """,
        outcomes="ht",
        padding="variable",
    ),
    Topic(
        "models",
        """
    outcomes %outcomes
    assume <assumption>
    model $m:
        assume <assumption>
        assume <assumption>, <tight>
    model $n = prior given <condition>
    ---
    """,
        PLAIN + "tight: P($a) >= 0; P($b) <= 1; lower(<atom>) = <small>",
        LOGIC
        + """
    own_model: $m; $m; prior
    model: <own_model>; <own_model>; $n; ($m given <condition>)
    number: <model>.<side>(<gamble>); <model>.<side>(<gamble>); <own_model>.<rule>(<gamble> | <condition>)
    statement: <own_model>.consistent; <own_model>.coherent; <model>.desirable(<gamble>)
    statement: (<own_model> implies <own_model>); all over own_model [$m, prior]: <item>.consistent
    """,
        padding="split",
    ),
    Topic(
        "sets of gambles",
        """
    outcomes %outcomes
    set $R = <set>
    ---
    """,
        CONSTANTS
        + """
    outcome: $a; $b
    gamble: <row>
    set: {$own : $own(<outcome>) <order> 0}; {$own : $own($a) + <constant> * $own($b) > 0}; positive_gambles
    set: lexicographic([<masses>, <masses>]); generated(open: [<row>, <row>]); (<set> or <set>); (<set> and <set>)
    """,
        """
    claim: claim <statement>; refute <statement>
    set: $R; $R; $R
    statement: (<gamble> in <set>); (<gamble> in <set>); $R.<axiom>; $R.includes(<set>); ($R = <set>)
    statement: (not <statement>); all over whole 1..2: ((<item> * <gamble>) in $R)
    axiom: D1; D2; D3; D4; coherent
    """,
        outcomes="ab",
    ),
    Topic(
        "credal sets",
        """
    outcomes %outcomes
    assume P(<atom>) >= <small>
    credal $K = {<masses>, <masses>}
    credal $L = {<masses>, <masses>, <masses>}
    ---
    """,
        PLAIN,
        LOGIC
        + OF_MODELS
        + """
    model: $K; $L; credal_set; $L.model.credal_set
    number: ($K given <condition>).<side>(<gamble>)
    number: size(<model>.vertices); contaminated(<masses>, <small>).<side>(<gamble>)
    statement: (<masses> in <model>); <model>.includes(<model>); (<model> = <model>)
    """,
    ),
    Topic(
        "decisions",
        """
    outcomes %outcomes
    assume P(<atom>) >= <small>, P(<atom>) >= <small>
    options $x = <row>, $y = <row>, $z = <gamble>
    ---
    """,
        PLAIN,
        """
    claim: claim <statement>; refute <statement>; claim <probe>
    probe: (<number> <relation> <constant>)
    model: model; credal_set; (prior given <condition>)
    option: $x; $y; $z
    criterion: maximal; gamma_maximin; gamma_maximax; e_admissible; interval_dominance
    choice: <criterion>; <model>.<criterion>
    number: size(<choice>); size(<model>.maximal(maximal)); size(<model>.<criterion>({$x, <option>}))
    number: size(<model>.<criterion>({1*<gamble>, 1*<gamble>, 1*<gamble>}))
    statement: (<option> in <choice>); (<choice> = {<option>}); (<choice> = {$x, <option>}); (<choice> <= <choice>)
    statement: (not <statement>); all over whole 1..2: (size(<choice>) >= <item>)
    """,
        padding="split",
    ),
    Topic(
        "tables",
        """
    outcomes %outcomes
    table $T:
        lower($a) = <small>, lower($b) = <small>, lower($c) = <small>
        lower({$a, $b}) = <large>, lower({$a, $c}) = (2/3), lower({$b, $c}) = (1/2)
    masses $m:
        {$a} = 1/2
        {$a, $b} = 1/4, {$b, $c} = 1/4
    ---
    """,
        PLAIN,
        LOGIC
        + """
    table: $m.moebius_inverse; set_function($own -> (size($own) / 3)^<whole>)
    property: axioms; dominated; coherent
    number: <table>(<event>); $m(<event>); <table>.moebius(<event>); belief_function($m).<side>(<gamble>)
    statement: $T.<property>; <table>.completely_monotone
    """,
    ),
    Topic(
        "exchangeability",
        """
    exchangeable $X[1..3] in {%outcomes}
    ? event $A := <event>
    assume <assumption>
    ---
    """,
        CONSTANTS + GAMBLES + ASSUMPTIONS + PAIR + "gamble: count($h, $X[1..3]); count($t, $X[2..3])",
        LOGIC
        + PREVISIONS
        + """
    model: observe($h); observe({$t: 1}); observe($h, $t); with_length(4); (prior given <condition>)
    number: <model>.<side>($X[3] = $h); <model>.<side>(<constant> * count($t, $X[3..3]))
    number: with_length(4).<side>(<gamble>)
    event: all over whole 1..3: ($X[<item>] = $h)
    statement: extendable(4)
    """,
        outcomes="ht",
    ),
    Topic(
        "sequences",
        """
    outcomes %outcomes
    measure $p = <masses>
    measure $q = <masses>
    sequence $s = repeat([$p, $q], <whole>) then repeat([<letter>], 2)
    sequence $e = periodic([<letter>, <letter>, $q])
    ---
    """,
        CONSTANTS + "letter: $p; $q\ngamble: $h; $t; <row>; (<constant> * <gamble>)",
        LOGIC
        + """
    sequence: $s; $s; ($s then $s); repeat([<letter>, $p], 2)
    number: <sequence>.average(<gamble>, <whole>); <sequence>.lowest(<gamble>, from: <whole>); $e.average(<gamble>, 7)
    statement: ($e.cluster_set(<gamble>) = <constant>); (select($e, every(3, from: <whole>)).cluster_set = {<letter>})
    """,
        outcomes="ht",
    ),
    Topic(
        "data models",
        """
    outcomes %outcomes
    process $X
    measure $p = <masses>
    measure $q = <masses>
    data $d = locally_imprecise({$p, $q})
    let $pay = <row>
    ? event $A := <event>
    ---
    """,
        CONSTANTS + GAMBLES + PAIR + "gamble: count($h, $X[1..3]); $pay($X[<whole>])",
        LOGIC
        + OF_MODELS
        + """
    model: $d; iid($p); adaptive({$p, $q}); iid_envelope({$p, $q}); locally_precise([$p, $q, $p])
    event: all over whole 1..3: ($X[<item>] = $h)
    statement: everywhere(<event>)
    """,
        outcomes="ht",
    ),
    Topic(
        "chains",
        """
    variable $X[1..] in {%outcomes}
    model $c = markov_chain($X, <masses>, {$h: {<masses>, <masses>}, $t: {$h: [<small>, <large>], $t: [0, 1]}})
    ? event $A := <event>
    ---
    """,
        CONSTANTS + GAMBLES + PAIR + "gamble: count($h, $X[1..3])",
        LOGIC
        + OF_MODELS
        + """
    model: $c
    outcome: $h; $t
    number: $c.<side>(eventually(<outcome>)); ($c given <condition>).<side>(<gamble>)
    statement: $c.desirable(<gamble>); ($c.<side>(hitting_time(<outcome>)) <order> <number>)
    """,
        outcomes="ht",
    ),
    Topic(
        "parameters",
        """
    outcomes %outcomes
    parameter $e in [0, 1/2]
    assume <assumption>
    ? assume P(<atom>) >= <small>
    ---
    """,
        CONSTANTS
        + """
    atom: $a; $b; $c
    gamble: <atom>; <row>; (<atom> + <gamble>); (<constant> * <gamble>)
    assumption: P(<atom>) >= $e; P(<atom>) <= 1 - $e; P(<atom>) >= $e / 2
    """,
        """
    claim: claim <whole_statement>; refute <whole_statement>; claim sometimes <statement>
    whole_statement: <statement>; for over whole 1..2: (<number> <order> <item> / 4)
    statement: (<number> <order> <number>); (<number> <relation> <bound>); desirable(<gamble> - <small>)
    bound: $e; (1 - $e); <constant>
    number: <side>(<gamble>); <side>(<gamble>); <side>(<atom> - $e * <atom>); (<number> + <bound>)
    """,
        padding="split",
    ),
    Topic(
        "always",
        """
    events $A, $B
    gambles $f
    ---
    """,
        CONSTANTS,
        """
    claim: claim always <statement>; refute always <statement>
    event: $A; $B; (not $A); ($A and $B); ($A or $B)
    gamble: <event>; <event>; $f; (<constant> * <gamble>); (<gamble> + <event>)
    number: <side>(<gamble>); <side>(<gamble>); <side>(<gamble>); (<number> + <number>); <constant>
    number: sum over event [$A, $B]: <side>(<item>)
    statement: (<number> <= <number>); (lower(<event>) <= upper(<event> or <event>)); (<number> >= -2)
    """,
        outcomes="",
    ),
]
