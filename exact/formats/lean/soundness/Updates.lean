/-! ## Updates: the extreme rays among the stakes that pay at most 0 outside what was observed -/

section

variable {M : Nat} {Q : (Fin M → Rat) → Prop} {v : Fin M → K}

/-- A sum of positive multiples of rays that satisfy `Q`. -/
inductive Spanned (Q : (Fin M → Rat) → Prop) : (Fin M → K) → Prop
  | zero {v : Fin M → K} : (∀ j, v j = 0) → Spanned Q v
  | add {v u : Fin M → K} (c : K) (r) : 0 < c → Q r → Spanned Q u → (∀ j, v j = c * ofRat (r j) + u j) → Spanned Q v

theorem expect_zero (a : Layer M) (h : ∀ j, v j = 0) : expect a v = 0 := by
  have := expect_linear a 0 0 v v v (by grind); grind

theorem expect_ray (a : Layer M) {c : K} {r : Fin M → Rat} {u} (h : ∀ j, v j = c * ofRat (r j) + u j) :
    expect a v = c * ofRat (weigh a r) + expect a u := by
  have := expect_linear a c 1 (fun j => ofRat (r j)) u v (by grind)
  rw [expect_ofRat] at this; grind

theorem spanned_mono {P : (Fin M → Rat) → Prop} (h : Spanned Q v) (weaker : ∀ r, Q r → P r) : Spanned P v := by
  induction h with
  | zero h => exact .zero h
  | add c r pos q _ same ih => exact .add c r pos (weaker r q) ih same

theorem spanned_nonneg (h : Spanned Q v) (a : Layer M) (σ : Rat) (each : ∀ r, Q r → 0 ≤ σ * weigh a r) : 0 ≤ ofRat σ * expect a v := by
  induction h with
  | zero h => rw [expect_zero a h]; grind
  | add c r pos q _ same ih =>
    have := mul_nonneg (by grind : 0 ≤ c) (ofRat_nonneg (each r q))
    rw [expect_ray a same]; rw [ofRat_mul] at this; grind

/-- A linear form that has one sign on the rays, and is 0 on their sum, is 0 on each that is used. -/
theorem face (h : Spanned Q v) : Spanned (fun r => Q r ∧
    ∀ a (σ : Rat), (∀ s, Q s → 0 ≤ σ * weigh a s) → ofRat σ * expect a v ≤ 0 → σ * weigh a r = 0) v := by
  induction h with
  | zero h => exact .zero h
  | add c r pos q rest same ih =>
    refine .add c r pos ⟨q, fun a σ each le => ?_⟩ (spanned_mono ih fun s h => ⟨h.1, fun a σ each le => h.2 a σ each ?_⟩) same
    all_goals rw [expect_ray a same] at le
    · refine Classical.byContradiction fun _ => ?_
      have more := mul_pos pos (ofRat_pos (q := σ * weigh a r) (by have := each r q; grind))
      have := spanned_nonneg rest a σ each
      rw [ofRat_mul] at more; grind
    · have := mul_nonneg (by grind : 0 ≤ c) (ofRat_nonneg (each r q))
      rw [ofRat_mul] at this; grind

theorem some_ray (h : Spanned Q v) (nonzero : ∃ j, v j ≠ 0) : ∃ r, Q r := by
  cases h with
  | zero h => exact nonzero.elim fun j no => (no (h j)).elim
  | add _ r _ q => exact ⟨r, q⟩

abbrev IsRay (S : List (Layer M)) (r : Fin M → Rat) : Prop := (∀ a ∈ S, 0 ≤ weigh a r) ∧ ∃ a ∈ S, 0 < weigh a r

/-- The rays `R` span the cone on which the linear forms `S` are nonnegative. -/
structure Spans (K : Type) [OrderedField K] (S : List (Layer M)) (R : List (Fin M → Rat)) : Prop where
  pointed : ∀ v : Fin M → K, (∀ a ∈ S, expect a v = 0) → ∀ j, v j = 0
  rays : ∀ r ∈ R, IsRay S r
  spanned : ∀ v : Fin M → K, (∀ a ∈ S, 0 ≤ expect a v) → Spanned (· ∈ R) v

theorem least_ratio {α : Type} (w s : α → K) (xs : List α) (some : ∃ x ∈ xs, 0 < w x) :
    ∃ c : K, (∃ x ∈ xs, 0 < w x ∧ c * w x = s x) ∧ ∀ x ∈ xs, 0 < w x → c * w x ≤ s x := by
  induction xs with
  | nil => simp at some
  | cons y rest ih =>
    have own (pos : 0 < w y) : s y * (w y)⁻¹ * w y = s y := by have : w y ≠ 0 := (by grind); grind
    by_cases later : ∃ x ∈ rest, 0 < w x
    · obtain ⟨c, ⟨x, inside, tight⟩, fits⟩ := ih later
      by_cases kept : 0 < w y → c * w y ≤ s y
      · exact ⟨c, ⟨x, .tail _ inside, tight⟩, List.forall_mem_cons.mpr ⟨kept, fits⟩⟩
      · have pos : 0 < w y := by grind
        have own := own pos
        generalize s y * (w y)⁻¹ = d at own
        have less : 0 ≤ c - d := Classical.byContradiction fun _ => by have := @mul_pos K _ (d - c) _ (by grind) pos; grind
        refine ⟨d, ⟨y, .head _, pos, own⟩, List.forall_mem_cons.mpr ⟨by grind, fun z inside pos => ?_⟩⟩
        have := fits z inside pos; have := mul_nonneg less (by grind : 0 ≤ w z); grind
    · have pos : 0 < w y := by grind
      exact ⟨_, ⟨y, .head _, pos, own pos⟩, by grind⟩

/-- It is enough that each point of the cone has a ray that is 0 wherever the point is. Take off as much of it as fits. -/
theorem spans_of_supports {S : List (Layer M)} {R} (pointed : ∀ v : Fin M → K, (∀ a ∈ S, expect a v = 0) → ∀ j, v j = 0)
    (rays : ∀ r ∈ R, IsRay S r) (within : ∀ v : Fin M → K, (∀ a ∈ S, 0 ≤ expect a v) → (∃ j, v j ≠ 0) →
      ∃ r ∈ R, ∀ a ∈ S, expect a v = 0 → weigh a r = 0) : Spans K S R := by
  refine ⟨pointed, rays, fun v inside => ?_⟩
  suffices ∀ size (T : List (Layer M)), T.length = size → ∀ v : Fin M → K,
    (∀ a ∈ S, 0 ≤ expect a v ∧ (a ∈ T ∨ expect a v = 0)) → Spanned (· ∈ R) v from this _ S rfl v fun a h => ⟨inside a h, .inl h⟩
  intro size
  induction size with
  | zero => exact fun T empty v h => .zero (pointed v fun a member => (h a member).2.resolve_left (by simp [List.eq_nil_of_length_eq_zero empty]))
  | succ size ih =>
    intro T length v h
    by_cases nonzero : ∃ j, v j ≠ 0
    case neg => exact .zero (by grind)
    obtain ⟨r, ray, zeros⟩ := within v (fun a member => (h a member).1) nonzero
    obtain ⟨c, ⟨b, member, pos, tight⟩, fits⟩ := least_ratio (fun a => ofRat (weigh a r)) (expect · v) S
      ((rays r ray).2.imp fun _ => And.imp_right ofRat_pos)
    have zeros (a) (member : a ∈ S) (zero : expect a v = 0) : (ofRat (weigh a r) : K) = 0 := by rw [zeros a member zero, ofRat_zero]
    have used : 0 < expect b v ∧ b ∈ T := by have := h b member; have := zeros b member; grind
    have positive : 0 < c := Classical.byContradiction fun _ => by
      have := @mul_nonneg K _ (-c) (ofRat (weigh b r)) (by grind) (by grind); grind
    have parts (j) : v j = c * ofRat (r j) + (v j - c * ofRat (r j)) := by grind
    refine .add c r positive ray (ih (T.erase b) (by simp [used.2, length]) _ fun a member => ?_) parts
    have := expect_ray a parts; have := h a member; have := zeros a member; have := fits a member
    have := ofRat_nonneg (K := K) ((rays r ray).1 a member); have := @List.mem_erase_of_ne _ _ _ a b T
    by_cases 0 < (ofRat (weigh a r) : K)
    · grind
    · have : (ofRat (weigh a r) : K) = 0 := by grind
      grind

def joined (a : Layer M) (r s : Fin M → Rat) (j : Fin M) : Rat := weigh a r * s j + -weigh a s * r j

theorem weigh_joined (a b : Layer M) (r s) : weigh b (joined a r s) = weigh a r * weigh b s + -weigh a s * weigh b r := by
  induction b <;> simp only [weigh_nil, weigh_cons, joined] <;> grind

def candidates (a : Layer M) (R : List (Fin M → Rat)) : List (Fin M → Rat) :=
  R.filter (0 ≤ weigh a ·) ++ (R.filter (0 < weigh a ·)).flatMap fun r => (R.filter (weigh a · < 0)).map (joined a r)

abbrev Inside (S : List (Layer M)) (r s : Fin M → Rat) : Prop := ∀ a ∈ S, weigh a s = 0 → weigh a r = 0

def extreme (S : List (Layer M)) (R : List (Fin M → Rat)) : List (Fin M → Rat) :=
  R.filter fun r => ∀ s ∈ R, Inside S s r → Inside S r s

theorem spans_cut {S : List (Layer M)} {R R' a} (h : Spans K S R) (rays : ∀ r ∈ R', IsRay (a :: S) r)
    (kept : ∀ s ∈ candidates a R, ∃ r ∈ R', Inside (a :: S) r s) : Spans K (a :: S) R' := by
  refine spans_of_supports (fun v zero => h.pointed v fun b member => zero b (.tail _ member)) rays fun v inside nonzero => ?_
  obtain ⟨side, inside⟩ := List.forall_mem_cons.mp inside
  suffices ∃ s ∈ candidates a R, ∀ b ∈ a :: S, expect b v = 0 → weigh b s = 0 from
    have ⟨s, member, zeros⟩ := this
    (kept s member).imp fun r => And.imp_right fun within b member zero => within b member (zeros b member zero)
  let Q (r) := r ∈ R ∧ ∀ b ∈ S, expect b v = 0 → weigh b r = 0
  have used : Spanned Q v := spanned_mono (face (h.spanned v inside)) fun r part => ⟨part.1, fun b member zero => by
    have := part.2 b 1 (fun s ray => by have := (h.rays s ray).1 b member; grind) (by rw [zero]; grind); grind⟩
  by_cases both : (∃ r, Q r ∧ 0 < weigh a r) ∧ ∃ s, Q s ∧ weigh a s < 0
  · obtain ⟨⟨r, first, above⟩, s, second, below⟩ := both
    refine ⟨joined a r s, ?_, List.forall_mem_cons.mpr ⟨by rw [weigh_joined]; grind, fun b member zero => ?_⟩⟩
    · simp only [candidates, List.mem_append, List.mem_flatMap, List.mem_map, List.mem_filter, decide_eq_true_eq]
      exact .inr ⟨r, ⟨first.1, above⟩, s, ⟨second.1, below⟩, rfl⟩
    · rw [weigh_joined, first.2 b member zero, second.2 b member zero]; grind
  · obtain ⟨r, part, flat⟩ := some_ray (face used) nonzero
    have up := flat a 1; have down := flat a (-1)
    simp only [ofRat_neg, ofRat_one] at up down
    have sign : 0 ≤ weigh a r ∧ (expect a v = 0 → weigh a r = 0) := by
      by_cases below : ∃ s, Q s ∧ weigh a s < 0
      · have := down (fun s _ => Rat.not_lt.mp fun _ => both ⟨⟨s, ‹_›, by grind⟩, below⟩) (by grind); grind
      · have each (s) (q : Q s) : 0 ≤ 1 * weigh a s := Rat.not_lt.mp fun _ => below ⟨s, q, by grind⟩
        have := up each; have := each r part; grind
    exact ⟨r, by simp [candidates, part.1, sign.1], List.forall_mem_cons.mpr ⟨sign.2, part.2⟩⟩

/-- The double description method: cut by each form in turn, check each step, and then test the rays. -/
def described (test : List (Fin M → Rat) → Bool) : List (Layer M) → List (Layer M) → List (Fin M → Rat) → Bool
  | [], _, R => test R
  | a :: cuts, S, R =>
    let R' := extreme (a :: S) (candidates a R)
    (∀ r ∈ R', IsRay (a :: S) r) ∧ (∀ s ∈ candidates a R, ∃ r ∈ R', Inside (a :: S) r s) ∧ described test cuts (a :: S) R'

theorem of_described {test cuts} {S : List (Layer M)} {R} (h : described test cuts S R) (spans : Spans K S R)
    (inside : ∀ a, a ∈ cuts ∨ a ∈ S → 0 ≤ expect a v) : ∃ R', test R' ∧ Spanned (· ∈ R') v := by
  induction cuts generalizing S R with
  | nil => exact ⟨R, h, spans.spanned v fun a member => inside a (.inr member)⟩
  | cons a cuts ih =>
    simp only [described, decide_eq_true_eq] at h
    exact ih h.2.2 (spans_cut spans h.1 h.2.1) fun b member => inside b (by grind)

def axes (M : Nat) : List (Layer M) := (List.finRange M).map fun j => [(j, 1)]

def unit (j i : Fin M) : Rat := indicator (j = i)

theorem expect_axis (j : Fin M) : expect [(j, 1)] v = v j := by simp only [expect, ofRat_one]; grind

theorem spans_axes : Spans K (axes M) ((List.finRange M).map unit) := by
  have value (j i : Fin M) : weigh [(i, 1)] (unit j) = indicator (j = i) := by simp only [weigh_cons, weigh_nil, unit]; grind
  refine spans_of_supports (by simp [axes, expect_axis]) ?_ fun v _ ⟨j, _⟩ => ⟨unit j, by simp, ?_⟩
  · simp only [IsRay, axes, List.forall_mem_map, value, indicator]
    exact fun j _ => ⟨by grind, [(j, 1)], by simp, by rw [value, indicator]; grind⟩
  · simp only [axes, List.forall_mem_map, value, expect_axis, indicator]; grind

def form (g : Fin M → Rat) : Layer M := (List.finRange M).map fun j => (j, g j)

theorem expect_unit (g : Fin M → Rat) (j) : expect (form g) (fun i => (ofRat (unit j i) : K)) = ofRat (g j) := by
  rw [expect_ofRat, ← total_at j g]
  unfold form total; congr 1
  induction List.finRange M <;> simp only [List.map, List.sum_cons, List.sum_nil, weigh_nil, weigh_cons, unit] <;> grind

end

/-- What some stakes on the assessments pay at `x`, or their weight there, as a linear form. -/
def column (m : Model n) (part : Bet (Fin n) → Fin n → Rat) (x : Fin n) : Layer m.assessments.length :=
  form fun j => part (betAt m j) x

/-- The stakes `v` pay at most `f`, and less wherever one of their open bets is in force. -/
def Below (m : Model n) (v : Fin m.assessments.length → K) (f : Fin n → K) : Prop :=
  ∀ x, 0 ≤ f x - expect (column m Bet.payoff x) v ∧ (expect (column m Bet.weight x) v ≤ 0 ∨ 0 < f x - expect (column m Bet.payoff x) v)

theorem represented {f} (plain : m.sequences.isNone) (weights : ∀ a ∈ m.assessments, ∀ x, 0 ≤ (bet a).weight x) (d : Extension K m f) :
    ∃ v : Fin m.assessments.length → K, (∀ j, 0 ≤ v j) ∧ Below m v f ∧ ((∃ x, 0 < f x) ∨ ∃ j, v j ≠ 0) := by
  refine d (fun f => ∃ v : Fin m.assessments.length → K, (∀ j, 0 ≤ v j) ∧ Below m v f ∧ ((∃ x, 0 < f x ∧ ∀ y, 0 ≤ f y) ∨ ∃ j, v j ≠ 0))
    ⟨?_, ?_, ?_⟩ (fun a inside => (meets_iff a).mpr fun ε pos => ?_) (by simp [Option.isNone_iff_eq_none.mp plain])
    |>.imp fun _ => And.imp_right (And.imp_right (Or.imp_left (Exists.imp fun _ => And.left)))
  · exact fun f nonneg ⟨y, more⟩ => ⟨fun _ => 0, by grind,
      fun x => by simp only [expect_zero _ fun _ => rfl]; have := nonneg x; grind, .inl ⟨y, more, nonneg⟩⟩
  · intro f g ⟨v, a, b, c⟩ ⟨u, a', b', c'⟩
    refine ⟨fun j => v j + u j, fun j => by have := a j; have := a' j; grind, fun x => ?_, ?_⟩
    · simp only [expect_linear _ 1 1 v u (fun j => v j + u j) (by grind)]; have := b x; have := b' x; grind
    · rcases c with ⟨y, _, first⟩ | ⟨j, _⟩
      · rcases c' with ⟨_, _, second⟩ | ⟨j, _⟩
        · exact .inl ⟨y, by have := second y; grind, fun x => by have := first x; have := second x; grind⟩
        · exact .inr ⟨j, by have := a j; have := a' j; grind⟩
      · exact .inr ⟨j, by have := a j; have := a' j; grind⟩
  · intro k f pos ⟨v, a, b, c⟩
    have scaled (t : K) : (0 ≤ t → 0 ≤ k * t) ∧ (0 < t → 0 < k * t) := ⟨mul_nonneg (by grind), mul_pos pos⟩
    refine ⟨fun j => k * v j, fun j => (scaled _).1 (a j), fun x => ?_, c.imp
      (Exists.imp fun _ => And.imp (scaled _).2 fun h y => (scaled _).1 (h y)) (Exists.imp fun j _ => by have := a j; have := scaled (v j); grind)⟩
    simp only [expect_linear _ k 0 v v (fun j => k * v j) (by grind)]
    have := b x; have := scaled (f x - expect (column m Bet.payoff x) v); have := scaled (-expect (column m Bet.weight x) v); grind
  · obtain ⟨j, less, same⟩ := List.getElem_of_mem inside
    have own : betAt m j = bet a := by simp [betAt, less, same]
    refine ⟨fun i => ofRat (unit ⟨j, less⟩ i), fun i => ofRat_nonneg (by simp only [unit, indicator]; grind), fun x => ?_,
      .inr ⟨⟨j, less⟩, by simp only [unit, indicator, if_true, ofRat_one]; grind⟩⟩
    simp only [column, expect_unit, own, Bet.at]
    have := mul_nonneg (by grind : 0 ≤ ε) (ofRat_nonneg (weights a inside x)); have := @mul_pos K _ ε (ofRat ((bet a).weight x)) pos
    grind

abbrev Rays (m : Model n) := List (Fin m.assessments.length → Rat)

/-- Outside the event, an open bet cannot be in force where no ray leaves slack. Dropping its rays may leave less slack. -/
def usable (m : Model n) (R : Rays m) : Nat → Rays m
  | 0 => R
  | rounds + 1 => let R := usable m R rounds; R.filter fun r => ∀ x, m.observed x = 0 →
    (∀ s ∈ R, 0 ≤ weigh (column m Bet.payoff x) s ∧ 0 ≤ weigh (column m Bet.weight x) s) → weigh (column m Bet.weight x) r = 0

theorem of_usable {R v f} (h : Spanned (· ∈ R) v) (below : Below (K := K) m v f) (outside : ∀ x, m.observed x = 0 → f x = 0) (rounds) :
    Spanned (· ∈ usable m R rounds) v := by
  induction rounds with
  | zero => exact h
  | succ _ ih =>
    refine spanned_mono (face ih) fun r part => List.mem_filter.mpr ⟨part.1, decide_eq_true fun x unseen signs => ?_⟩
    have paid := spanned_nonneg ih (column m Bet.payoff x) 1 fun s ray => by have := signs s ray; grind
    have flat := part.2 (column m Bet.weight x) 1 fun s ray => by have := signs s ray; grind
    rw [ofRat_one] at paid flat
    have := below x; have := outside x unseen; have := flat (by grind); grind

/-- The payoff of a ray on the event is a multiple of a listed one, whose margin lies within that of the ray. -/
abbrev Listed (m : Model n) (G : List (Bet (Fin n))) (margin : Fin n → Layer m.assessments.length) (r : Fin m.assessments.length → Rat) : Prop :=
  let payoff := seen m fun x => weigh (column m Bet.payoff x) r
  ∃ g ∈ G, ∃ k ∈ 1 :: (List.finRange n).map fun x => payoff x / g.payoff x, 0 < k ∧
    ∀ x, payoff x = k * g.payoff x ∧ 0 ≤ m.observed x * weigh (margin x) r ∧ (g.weight x ≤ 0 ∨ 0 < m.observed x * weigh (margin x) r)

theorem of_listed {D : (Fin n → K) → Prop} (axioms : Axioms D) {G margin v} (held : ∀ g ∈ G, Holds D g) (h : Spanned (Listed m G margin) v)
    {ε : K} (pos : 0 < ε) : (∀ j, v j = 0) ∨ D fun x => ofRat (m.observed x) * (expect (column m Bet.payoff x) v + ε * expect (margin x) v) := by
  induction h with
  | zero h => exact .inl h
  | add c r positive listed _ same ih =>
    obtain ⟨g, member, k, _, factor, fits⟩ := listed
    have factor := ofRat_pos (K := K) factor
    obtain ⟨δ, small, le⟩ := room_rat (K := K) fun x => (fits x).2
    have own := axioms.scale c _ positive (axioms.scale _ _ factor (held g member _ (mul_pos (mul_pos pos small) (inv_pos factor))))
    have own : D fun x => c * (ofRat (m.observed x) * (ofRat (weigh (column m Bet.payoff x) r) + ε * ofRat (weigh (margin x) r))) :=
      above axioms own fun x => by
        have paid := congrArg (ofRat (K := K)) (fits x).1
        have gap := mul_nonneg (by have := mul_pos positive pos; grind : 0 ≤ c * ε) (OrderedAdd.sub_nonneg_iff.mpr (le x))
        have : ofRat k * (ofRat k : K)⁻¹ = 1 := by have : (ofRat k : K) ≠ 0 := (by grind); grind
        simp only [seen, ofRat_mul, Bet.at] at paid gap ⊢
        exact (by grind : ∀ p r s : K, 0 ≤ p → s - r = p → r ≤ s) _ _ _ gap (by clear gap le fits ih own; grind)
    simp only [expect_ray _ same]
    rcases ih with zero | rest
    · exact .inr (along own fun x => by simp only [expect_zero _ zero]; grind)
    · exact .inr (along (axioms.add _ _ own rest) (by grind))

/-- Stakes in force on the whole event leave slack on all of it. The others miss some outcome `y` of it. -/
def allListed (m : Model n) (G : List (Bet (Fin n))) (R : Rays m) : Bool :=
  (∀ r ∈ usable m R n, Listed m G (fun _ => form fun _ => 1) r) ∧ (∀ r ∈ R, ∀ x, 0 ≤ weigh (column m Bet.weight x) r) ∧
    ∀ y, m.observed y = 1 → ∀ r ∈ usable m (R.filter (weigh (column m Bet.weight y) · = 0)) n, Listed m G (column m Bet.weight) r

def losses (m : Model n) : List (Layer m.assessments.length) :=
  ((List.finRange n).filter (m.observed · = 0)).map fun x => (column m Bet.payoff x).map fun e => (e.1, -e.2)

abbrev Generates (m : Model n) (G : List (Bet (Fin n))) : Prop :=
  m.sequences.isNone ∧ (∀ a ∈ m.assessments, ∀ x, 0 ≤ (bet a).weight x) ∧ (∀ x, m.observed x = 0 ∨ m.observed x = 1) ∧
    described (allListed m G) (losses m) (axes _) ((List.finRange _).map unit)

theorem generated {D : (Fin n → K) → Prop} (axioms : Axioms D) {G f} (held : ∀ g ∈ G, Holds D g) (h : Generates m G)
    (d : Extension K m f) (outside : ∀ x, m.observed x = 0 → f x = 0) : D f := by
  obtain ⟨plain, weights, event, rays⟩ := h
  obtain ⟨v, nonneg, below, strict⟩ := represented plain weights d
  have negated (a : Layer _) : expect (a.map fun e => (e.1, -e.2)) v = -expect a v := by
    induction a <;> simp only [List.map, expect, ofRat_neg] <;> grind
  obtain ⟨R, listed, spanned⟩ := of_described (v := v) rays spans_axes (by
    simp only [losses, axes, List.mem_map, List.mem_filter, decide_eq_true_eq]
    rintro _ (⟨x, ⟨_, unseen⟩, rfl⟩ | ⟨j, _, rfl⟩)
    · rw [negated]; have := below x; have := outside x unseen; grind
    · exact (expect_axis (v := v) j).symm ▸ nonneg j)
  simp only [allListed, decide_eq_true_eq] at listed
  obtain ⟨margin, spanned, covered⟩ : ∃ margin, Spanned (Listed m G margin) v ∧
      ∀ x, m.observed x = 1 → expect (margin x) v ≤ 0 ∨ 0 < f x - expect (column m Bet.payoff x) v := by
    by_cases missed : ∃ y, m.observed y = 1 ∧ expect (column m Bet.weight y) v ≤ 0
    · obtain ⟨y, inside, zero⟩ := missed
      refine ⟨_, spanned_mono (of_usable (spanned_mono (face spanned) fun r part => ?_) below outside n) (listed.2.2 y inside), fun x _ => (below x).2⟩
      have := part.2 (column m Bet.weight y) 1 (fun s ray => by have := listed.2.1 s ray y; grind) (by rw [ofRat_one]; grind)
      exact List.mem_filter.mpr ⟨part.1, by grind⟩
    · exact ⟨_, spanned_mono (of_usable spanned below outside n) listed.1, fun x inside => (below x).2.imp_left fun le => (missed ⟨x, inside, le⟩).elim⟩
  have ⟨ε, pos, fits⟩ := room (w := fun x => ofRat (m.observed x) * expect (margin x) v) (s := fun x => f x - expect (column m Bet.payoff x) v)
    (fun x => ⟨(below x).1, by rcases event x with h | h <;> have := covered x <;> simp only [h, ofRat_zero, ofRat_one] at this ⊢ <;> grind⟩) (List.finRange n)
  rcases of_listed axioms held spanned pos with zero | found
  · exact axioms.gain f (fun x => by have := (below x).1; rw [expect_zero _ zero] at this; grind) (strict.resolve_right (by grind))
  · refine above axioms found fun x => ?_
    have := fits ε pos (by grind) x (List.mem_finRange x); have := outside x
    rcases event x with h | h <;> simp only [h, ofRat_zero, ofRat_one] at * <;> grind

theorem implies_by_generators (G limits) (h : (∀ x, other.observed x = m.observed x) ∧ each (fun l g => Held m l g) limits G)
    (all : Generates other G) : Implies K m other := fun f d =>
  along (D := Extension K m) (generated (axioms m) (fun g member => (of_each h.2 g member).elim fun _ passed => held (decide_eq_true_iff.mp passed))
    all d fun x unseen => by rw [unseen, ofRat_zero]; grind) fun x => by rw [h.1 x]
