"""The words of the claim language. Each module declares its own, as ``exact.language.signatures`` describes."""

BASIC = ("declarations", "assumptions", "claims", "models", "numbers", "collections")

# The words of each other module, which is loaded when one of them is first missed.
TOPICS = {
    "reals": "<root> exp log sqrt",
    "variables": "<count> <total> count",
    "credal": """
        <credal> credal credal_set empty equalities facets includes marginal model on regular_given
        vertices
    """,
    "tables": """
        axioms choquet completely_monotone conjugate dominated lower_probabilities masses model moebius
        moebius_inverse n_monotone p1 p2 p3 p4 set_function table undominated upper_probabilities
    """,
    "decisions": """
        <e_admissible> <gamma_maximax> <gamma_maximin> <hurwicz> <interval_dominance> <keeps> <maximal>
        <narrowed>
        <e_admissible_at_points> <option> e_admissible gamma_maximax gamma_maximin hurwicz interval_dominance
        maximal option options
    """,
    "products": """
        <assumed> assessments belief_function contaminated independent_natural_extension irrelevant
        constant_odds_ratio marginal_extension p_box pari_mutuel possibility probability_intervals
        strong_product total_variation_ball
    """,
    "quantities": """
        conflict conjunctive dempster discounted disjunctive lower_entropy lower_variance measure mixture
        pignistic upper_entropy upper_variance
    """,
    "chains": "eventually hitting_time lower_by_step lower_limit markov_chain upper_by_step upper_limit",
    "networks": "<network> network",
    "axioms": """
        <builder> <set> all_gambles coni d1 d2 d3 d4 d5 desirable_gambles exchangeable expectation
        generated image includes lexicographic permutable positive_gambles restricted set wd1 wd2 wd3
        wd4 weakly_desirable_gambles
    """,
    "exchangeability": """
        count_model dirichlet exchangeable exchangeable_prevision extendable invariant
        invariant_prevision observe permutable weakly_invariant with_length
    """,
    "counts": """
        atom atom_size bernstein coefficients count_vector degree ex likelihood muhy on_sequences
        permuted shifted
    """,
    "sequences": """
        <rule> <sequence> bits blocks by_digit every geometric interleave letters periodic prefix
        read_sequence repeat revealing rule select sequence then
    """,
    "targets": """
        () <target> approach approximating_word attainable chain closed_path confirmed connected
        construct cover coverage full_length length path polytope radius reach segment sequence
        short_construction squared_distance stage start stay_and_grow stop target tour tube
    """,
    "averages": """
        <cluster_set> <stays> average capital cluster_set comes_within corner corners count first frequencies highest
        length liminf limsup lowest stays stays_within
    """,
    "processes": """
        <adaptive> <data> <ellsberg_many_urns> <ellsberg_one_urn> <everywhere>
        <frequentist_contamination> <iid> <iid_envelope> <locally_imprecise> <locally_precise>
        <subjective_contamination> adaptive apparent_convergence apparent_divergence data
        ellsberg_many_urns ellsberg_one_urn estimate_within favourability frequentist_contamination iid
        iid_envelope locally_imprecise locally_precise process rectangle sample shift
        subjective_contamination typicality typicality_distance weak_law
    """,
    "estimation": """
        bound checkpoints distance divergences estimable estimate event hoeffding holds
        interval_estimator is_right mean means mixtures model oscillates point probability
        selection_bound selection_estimate sequence sequences slow_sequence theoretical_means
        total_variation walley_fine walley_fine_trajectory
    """,
    "always": "events gambles models",
    "theorems": "<throughout> parameter parameters where",
    "cases": "<cases> <choice> <gamble_cases> <measure_cases> <varying>",
    "whole": "<product> <recursion> <step> <steps> <sum> recursion",
    "files": "read_assessments read_credal_set read_gambles",
    "plots": "plot",
}

# The topic that has the words for the values of each package.
PACKAGES = {
    "exact.models.chains": "chains",
    "exact.models.credal": "credal",
    "exact.models.desirability.sets": "axioms",
    "exact.models.exchangeability": "exchangeability",
    "exact.models.networks": "networks",
    "exact.models.processes": "processes",
    "exact.numbers.algebraic": "processes",
    "exact.sequences": "averages",
}

INFIX = ("given", "on", "then", "where")

# The questions that are put to the file's model when they stand alone. The words of topics can be too.
BARE = (
    *("lower", "upper", "regular_lower", "regular_upper"),
    *("desirable", "weakly_desirable", "marginally_desirable", "almost_desirable"),
    *("coherent", "consistent", "avoids_nonpositivity", "avoids_partial_loss", "avoids_sure_loss"),
    *("corrected", "generators"),
)
