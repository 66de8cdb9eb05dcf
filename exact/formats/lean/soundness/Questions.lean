/-! ## The questions -/

theorem consistent (layers) (h : Respects m false layers) : AvoidsNonpositivity K m := fun f d loss =>
  not_both (respected h d) (positive_gain (f := fun x => -f x) h.1 (fun x => by have := loss x; grind) (.inl rfl)) fun _ => rfl

theorem inconsistent (c) (h : Shows m c fun _ => 0) : ¬ AvoidsNonpositivity K m :=
  fun avoids => avoids _ (shown h) fun _ => by algebra

theorem no_loss {layers f} (h : Respects m true layers) (d : Extension K m f) (loss : ∀ x, f x ≤ 0) {y} (less : f y < 0)
    (covered : Covers layers y) : False :=
  not_both (positive_gain (f := fun x => -f x) h.1 (fun x => by have := loss x; grind) (.inr ⟨y, by grind, covered⟩))
    (respected h d) (by grind)

theorem no_partial_loss (layers) (h : Respects m true layers ∧ ∀ x, Covers layers x) : AvoidsPartialLoss K m :=
  fun _ d ⟨loss, y, less⟩ => no_loss h.1 d loss less (h.2 y)

theorem no_sure_loss (layers) (h : Respects m true layers ∧ ∃ x, Covers layers x) : AvoidsSureLoss K m :=
  fun _ d loss => h.2.elim fun y => no_loss h.1 d (fun x => by have := loss x; grind) (loss y)

/-- Half of what a losing combination pays is a loss that leaves it slack. -/
def lost (m : Model n) (c : Stakes) (x : Fin n) : Rat := (paid m c (fun _ => 0)).payoff x / 2

theorem ofRat_loss {q : Rat} : (q ≤ 0 → (ofRat q : K) ≤ 0) ∧ (q < 0 → (ofRat q : K) < 0) := by
  have := @ofRat_nonneg K _ (-q); have := @ofRat_pos K _ (-q); grind

theorem partial_loss (c) (h : Shows m c (lost m c) ∧ (∀ x, lost m c x ≤ 0) ∧ ∃ x, lost m c x < 0) : ¬ AvoidsPartialLoss K m :=
  fun avoids => avoids _ (shown h.1) ⟨fun x => ofRat_loss.1 (h.2.1 x), h.2.2.imp fun _ => ofRat_loss.2⟩

theorem sure_loss (c) (h : Shows m c (lost m c) ∧ ∀ x, lost m c x < 0) : ¬ AvoidsSureLoss K m :=
  fun avoids => avoids _ (shown h.1) fun x => ofRat_loss.2 (h.2 x)

variable {f B : Fin n → Rat} {v : Rat}

def seen (m : Model n) (f : Fin n → Rat) (x : Fin n) : Rat := m.observed x * f x

theorem desirable_iff : Desirable K m f ↔ Extension K m fun x => ofRat (seen m f x) := by
  simp only [Desirable, Updated, seen, ofRat_mul]

theorem desirable (c) (h : Shows m c (seen m f)) : Desirable K m f := desirable_iff.mpr (shown h)

theorem undesirable (layers) (h : Excludes m layers (seen m f) fun _ => 0) : ¬ Desirable K m f :=
  fun d => not_shown h (desirable_iff.mp d)

def bought (m : Model n) (f B : Fin n → Rat) (v : Rat) (x : Fin n) : Rat := seen m B x * (f x - v)

theorem lower_of {layers} (holds : Holds (Extension K m) ⟨bought m f B v, seen m B⟩)
    (h : Excludes m layers (bought m f B v) (seen m B)) : IsLower K m f B v := by
  refine supremum_price (fun ε pos => ?_) fun ε pos d => excluded h pos ?_
  · exact along (D := Extension K m) (holds ε pos) fun x => by simp only [Bet.at, bought, seen]; algebra
  · exact along (D := Extension K m) d fun x => by simp only [bought, seen]; algebra

abbrev IsValue (m : Model n) (l : Limit) (layers : List (Layer n)) (f B : Fin n → Rat) (v : Rat) : Prop :=
  IsGain (seen m B) ∧ Reaches m l (bought m f B v) (seen m B) ∧ Excludes m layers (bought m f B v) (seen m B)

instance IsValue.decidable {l layers} : Decidable (IsValue m l layers f B v) :=
  @instDecidableAnd _ _ inferInstance (@instDecidableAnd _ _ inferInstance inferInstance)

theorem lower (l layers) (h : IsValue m l layers f B v) : IsLower K m f B v := lower_of (limit h.2.1 (gain h.1)) h.2.2

theorem almost {c : Stakes} (valid : Valid m c) (target) {t : Fin n → K} (y : Fin n)
    (le : ∀ x, ofRat ((paid m c target).payoff x) ≤ t x) :
    Almost (Extension K m) t := by
  intro ε pos
  have ⟨δ, positive, fits⟩ := room (w := fun x => ofRat (staked m Bet.weight c x)) (s := fun _ => ε / 2) (by grind) (List.finRange n)
  have gift := (axioms m).gain (fun _ => ε / 2) (by grind) ⟨y, by grind⟩
  exact above (axioms m) ((combination_holds valid positive target).1 _ gift) fun x => by
    have := fits δ positive (by grind) x (List.mem_finRange x); have := le x
    simp only [Bet.at, paid] at *; grind

theorem almost_expected {p : Layer n} {t : Fin n → K} (h : Respects m true [p]) (d : Almost (Extension K m) t) : 0 ≤ expect p t := by
  refine Classical.byContradiction fun negative => ?_
  have ⟨δ, pos, fits⟩ := room (w := fun _ : Unit => expect p fun _ => (1 : K)) (s := fun _ => -expect p t / 2) (by grind) [()]
  have := fits δ pos (by grind) () (by simp)
  have := expect_linear p 1 δ t (fun _ => 1) (fun x => t x + δ) (by grind)
  have := respected h (d δ pos)
  simp only [Positive] at this; grind

theorem regular (c : Stakes) (p : Layer n) (h : (Valid m c ∧ ∀ x, 0 ≤ slack m c (bought m f B v) x) ∧ IsGain (seen m B) ∧
    Respects m true [p] ∧ weigh p (bought m f B v) ≤ 0 ∧ 0 < weigh p (seen m B)) : IsRegularLower K m f B v := by
  obtain ⟨⟨valid, pays⟩, ⟨nonneg, y, _⟩, respects, attained, reached⟩ := h
  have attained := (ofRat_loss (K := K)).1 attained; have reached := ofRat_pos (K := K) reached
  rw [← expect_ofRat] at attained reached
  refine .inr ⟨fun d => ?_, supremum_price (fun ε pos => almost valid (bought m f B v) y fun x => ?_) fun ε pos d => ?_⟩
  · have := almost_expected respects d
    rw [expect_linear p (-1) 0 (fun x => ofRat (seen m B x)) (fun _ => 0) _ (by simp only [seen]; grind)] at this
    grind
  · have := ofRat_nonneg (K := K) (pays x); have := mul_nonneg (le_of_lt ‹0 < ε›) (ofRat_nonneg (nonneg x))
    simp only [slack, bought, seen] at *; algebra
  · have := almost_expected respects d
    rw [expect_linear p 1 (-ε) (fun x => ofRat (bought m f B v x)) (fun x => ofRat (seen m B x)) _
      (fun x => by simp only [bought, seen, ofRat_mul, ofRat_sub]; grind)] at this
    have := mul_pos pos reached
    grind

theorem regular_null (c : Stakes) (value : IsLower K m f B v)
    (h : Valid m c ∧ (∀ x, 0 ≤ slack m c (fun _ => 0) x ∧ (seen m B x ≤ 0 ∨ 0 < slack m c (fun _ => 0) x)) ∧ 0 < n) :
    IsRegularLower K m f B v := by
  have ⟨δ, positive, fits⟩ := room_rat (K := K) h.2.1
  have scaled := almost (t := fun x => -(δ * ofRat (seen m B x))) h.1 (fun _ => 0) ⟨0, h.2.2⟩ fun x => by
    have := fits x; simp only [slack] at this; algebra
  refine .inl ⟨fun ε pos => along ((axioms m).scale _ _ (inv_pos positive) (scaled _ (mul_pos positive pos))) fun x => ?_, value⟩
  have : δ ≠ 0 := by grind
  simp only [seen]; grind

/-- The gamble, the condition and the bound of an assessment that coherence asks to be tight, as a lower prevision. -/
def bound : Assessment Ω → Option ((Ω → Rat) × (Ω → Rat) × Rat)
  | .lower f B c => some (f, B, c)
  | .upper f B c => some (fun x => -f x, B, -c)
  | _ => none

theorem tight_iff (a) : Tight K m a ↔ ∀ b ∈ bound a, IsLower K m b.1 b.2.1 b.2.2 := by
  cases a <;> simp [Tight, bound, IsUpper]

theorem coherent (layers) (groups : List (List (Layer n))) (h : Respects m false layers ∧ (∀ x, m.observed x = 1) ∧
    (∀ group ∈ groups, Respects m false (group ++ layers)) ∧ ∀ a ∈ m.assessments, ∀ b ∈ bound a, ∃ group ∈ groups,
      favours true ⟨fun x => -bought m b.1 b.2.1 b.2.2 x, seen m b.2.1⟩ (group ++ layers)) : Coherent K m := by
  refine ⟨consistent layers h.1, fun a inside => (tight_iff a).mpr fun b stated => ?_⟩
  have ⟨group, member, attained⟩ := h.2.2.2 a inside b stated
  refine lower_of (fun ε pos => along (assessed inside ε pos) fun x => ?_) ⟨h.2.2.1 group member, attained⟩
  have whole := h.2.1 x
  cases a <;> cases stated <;> simp only [Bet.at, bet, excess_eq, bought, seen, whole, ofRat_mul, ofRat_sub, ofRat_neg, ofRat_one] <;> grind

theorem incoherent (h : ¬ AvoidsNonpositivity K m) : ¬ Coherent K m := fun c => h c.1

theorem raised (j : Nat) (v l layers)
    (h : ∃ a ∈ m.assessments[j]?, ∃ b ∈ bound a, ∃ u ∈ [v, -v], b.2.2 < u ∧ IsValue m l layers b.1 b.2.1 u) :
    ¬ Coherent K m := fun c =>
  have ⟨a, inside, b, stated, _, _, less, value⟩ := h
  Rat.ne_of_gt less (ofRat_injective (price_unique (lower (K := K) l layers value)
    ((tight_iff a).mp (c.2 a (List.mem_of_getElem? inside)) b stated)))

/-- A combination shows a closed bet, and a limit an open one. -/
def Held (m : Model n) (l : Limit) (b : Bet (Fin n)) : Prop :=
  (IsGain b.weight ∧ Reaches m l b.payoff b.weight) ∨ ((∀ x, b.weight x = 0) ∧ Shows m l.stakes b.payoff)

instance Held.decidable {l b} : Decidable (Held m l b) :=
  @instDecidableOr _ _ (@instDecidableAnd _ _ inferInstance inferInstance) (@instDecidableAnd _ _ inferInstance inferInstance)

theorem held {l b} : Held m l b → Holds (Extension K m) b
  | .inl h => limit h.2 (gain h.1)
  | .inr h => fun ε _ => along (shown h.2) fun x => by simp only [Bet.at, h.1 x, ofRat_zero]; grind

/-- Each item passes the test with the limit at its own position. -/
def each {α : Type} (test : Limit → α → Bool) : List (Limit) → List α → Bool
  | _, [] => true
  | limits, item :: rest => test (limits.headD {}) item && each test limits.tail rest

theorem of_each {α : Type} {test : Limit → α → Bool} {limits items} (h : each test limits items) : ∀ a ∈ items, ∃ l, test l a := by
  induction items generalizing limits with
  | nil => simp
  | cons item rest ih =>
    simp only [each, Bool.and_eq_true] at h
    exact List.forall_mem_cons.mpr ⟨⟨_, h.1⟩, ih h.2⟩

theorem implies (limits) (symmetry : other.sequences = m.sequences)
    (h : (∀ x, other.observed x = m.observed x) ∧ each (fun l a => Held m l (bet a)) limits other.assessments) : Implies K m other := by
  intro f d
  refine along (D := Extension K m) (d _ (axioms m) (fun a inside => ?_) fun s stated => exchangeable (symmetry ▸ stated)) fun x => by rw [h.1 x]
  exact (of_each h.2 a inside).elim fun _ passed => (meets_iff a).mpr (held (decide_eq_true_iff.mp passed))

theorem not_implies (f) (yes : Desirable K other f) (no : ¬ Desirable K m f) : ¬ Implies K m other := fun h => no (h _ yes)

theorem weakly (c) (h : Supports m c (seen m f)) : WeaklyDesirable K m f :=
  fun _ d => along (D := Extension K m) (weak_of_supports h _ d) fun x => by simp only [seen]; algebra

theorem not_weakly (g) (yes : Desirable K m g) (no : ¬ Desirable K m fun x => f x + g x) : ¬ WeaklyDesirable K m f :=
  fun h => no (along (D := Updated K m) (h _ yes) fun x => by algebra)

/-- It is enough to add small multiples of each outcome's indicator, and of each closed bet. -/
theorem weakly_by_limits (units bets) (h : (∀ x, m.observed x = 1) ∧
    each (fun l y => Reaches m l f fun x => indicator (x = y)) units (List.finRange n) ∧
    each (fun l a => (∀ x, (bet a).weight x = 0) ∧ Reaches m l f (bet a).payoff) bets
      (m.assessments.filter fun a => ¬ IsGain (bet a).weight)) :
    WeaklyDesirable K m f := by
  have plain (g : Fin n → K) : Updated K m g ↔ Extension K m g := by simp only [Updated, h.1, ofRat_one, Semiring.one_mul]
  let D (g : Fin n → K) := Extension K m g ∧ ∀ ε : K, 0 < ε → Extension K m fun x => ofRat (f x) + ε * g x
  have gains (g : Fin n → K) (nonneg : ∀ x, 0 ≤ g x) : (∃ x, 0 < g x) → D g := fun ⟨y, more⟩ => by
    refine ⟨(axioms m).gain g nonneg ⟨y, more⟩, fun ε pos => ?_⟩
    have ⟨l, passed⟩ := of_each h.2.1 y (List.mem_finRange y)
    have unit : IsGain fun x => indicator (x = y) := ⟨fun x => by simp only [indicator]; grind, y, by simp only [indicator]; grind⟩
    refine above (axioms m) (limit (decide_eq_true_iff.mp passed) (gain unit) _ (mul_pos pos more)) fun x => ?_
    have := mul_nonneg (le_of_lt ‹0 < ε›) (nonneg x)
    by_cases same : x = y <;> simp only [Bet.at, indicator, same, if_true, if_false, ofRat_one, ofRat_zero] <;> grind
  have add (g k) (a : D g) (b : Extension K m k) : D fun x => g x + k x := ⟨(axioms m).add _ _ a.1 b, fun ε pos =>
    along ((axioms m).add _ _ (a.2 ε pos) ((axioms m).scale ε _ pos b)) (by grind)⟩
  intro g d
  suffices D g from (plain _).mpr (along (this.2 1 (by grind)) (by grind))
  refine (plain g).mp d D ⟨gains, fun g k a b => add g k a b.1, fun c g pos a => ?_⟩ (fun a inside => ?_) fun s stated g c y z alike a => ?_
  · exact ⟨(axioms m).scale c g pos a.1, fun ε p => along (a.2 _ (mul_pos p pos)) (by grind)⟩
  · refine (meets_iff a).mpr fun ε pos => ?_
    by_cases isOpen : IsGain (bet a).weight
    · obtain ⟨nonneg, y, more⟩ := isOpen
      have half := gains (fun x => ε / 2 * ofRat ((bet a).weight x)) (fun x => mul_nonneg (by grind) (ofRat_nonneg (nonneg x)))
        ⟨y, mul_pos (by grind) (ofRat_pos more)⟩
      exact along (add _ _ half (assessed inside (ε / 2) (by grind))) fun x => by simp only [Bet.at]; grind
    · have ⟨l, passed⟩ := of_each h.2.2 a (List.mem_filter.mpr ⟨inside, decide_eq_true isOpen⟩)
      obtain ⟨closed, reaches⟩ := decide_eq_true_iff.mp passed
      have same (x) : (bet a).at ε x = ofRat ((bet a).payoff x) := by simp only [Bet.at, closed, ofRat_zero]; grind
      have own := along (assessed inside ε pos) same
      exact along (D := D) ⟨own, limit reaches own⟩ fun x => (same x).symm
  · exact ⟨exchangeable stated g c y z alike a.1, fun ε pos => along (exchangeable stated _ (ε * c) y z alike (a.2 ε pos)) (by grind)⟩
