/-! # Soundness

Each rule of a certificate is a test on rational numbers, with a theorem that derives a definition from it.
Lean checks all of this, so none of it needs to be read. -/

namespace Proof

@[grind =] theorem ofRat_add (a b : Rat) : (ofRat (a + b) : K) = ofRat a + ofRat b := Field.NormNum.ofRat_add a b
@[grind =] theorem ofRat_sub (a b : Rat) : (ofRat (a - b) : K) = ofRat a - ofRat b := Field.NormNum.ofRat_sub a b
@[grind =] theorem ofRat_mul (a b : Rat) : (ofRat (a * b) : K) = ofRat a * ofRat b := Field.NormNum.ofRat_mul a b
@[grind =] theorem ofRat_neg (a : Rat) : (ofRat (-a) : K) = -ofRat a := Field.NormNum.ofRat_neg a

theorem ofRat_zero : (ofRat 0 : K) = 0 := by
  have := ofRat_sub (K := K) 0 0
  rw [Rat.sub_self] at this
  generalize (ofRat 0 : K) = a at *
  grind

theorem ofRat_one : (ofRat 1 : K) = 1 := by
  simp only [ofRat, Field.NormNum.ofRat, Rat.num_ofNat, Rat.den_ofNat, Semiring.natCast_one]
  grind

theorem mul_pos {a b : K} : 0 < a → 0 < b → 0 < a * b := OrderedRing.mul_pos
theorem mul_nonneg {a b : K} : 0 ≤ a → 0 ≤ b → 0 ≤ a * b := OrderedRing.mul_nonneg
theorem inv_pos {a : K} : 0 < a → 0 < a⁻¹ := Field.IsOrdered.inv_pos_iff.mpr

theorem ofRat_pos {q : Rat} (h : 0 < q) : (0 : K) < ofRat q := by
  have : 0 < q.num := by have := @Rat.num_nonneg q; have := @Rat.num_eq_zero q; grind
  simp only [ofRat, Field.NormNum.ofRat, Field.div_eq_mul_inv]
  exact mul_pos (OrderedRing.pos_intCast_of_pos _ this) (inv_pos (OrderedRing.pos_natCast_of_pos _ q.den_pos))

theorem ofRat_nonneg {q : Rat} (h : 0 ≤ q) : (0 : K) ≤ ofRat q := by
  by_cases zero : q = 0
  · rw [zero, ofRat_zero]; grind
  · have := ofRat_pos (K := K) (q := q) (by grind); grind

theorem ofRat_injective {a b : Rat} (h : (ofRat a : K) = ofRat b) : a = b := by
  have := @ofRat_pos K _ (a - b); have := @ofRat_pos K _ (b - a)
  grind

/-- Push `ofRat` down to the leaves, then finish by algebra. -/
macro "algebra" : tactic => `(tactic|
  ((try simp only [ofRat_add, ofRat_sub, ofRat_mul, ofRat_neg, ofRat_zero, ofRat_one, everything] at *) <;> grind))

theorem along {D : (Ω → K) → Prop} {f g : Ω → K} (h : D f) (same : ∀ x, f x = g x) : D g := funext same ▸ h

/-- On finitely many outcomes, a slack that is positive wherever `w` is leaves room for a multiple of `w`. -/
theorem room {w s : Ω → K} (h : ∀ x, 0 ≤ s x ∧ (w x ≤ 0 ∨ 0 < s x)) (xs : List Ω) :
    ∃ δ : K, 0 < δ ∧ ∀ ε, 0 < ε → ε ≤ δ → ∀ x ∈ xs, ε * w x ≤ s x := by
  induction xs with
  | nil => exact ⟨1, by grind, by simp⟩
  | cons y _ ih =>
    obtain ⟨δ, pos, rest⟩ := ih
    by_cases sign : w y ≤ 0
    · refine ⟨δ, pos, fun ε p le => List.forall_mem_cons.mpr ⟨?_, rest ε p le⟩⟩
      have := @mul_nonneg K _ ε (-w y); have := h y; grind
    · have bound : 0 < s y * (w y)⁻¹ := mul_pos (by have := h y; grind) (inv_pos (by grind))
      obtain ⟨η, p, a, b⟩ : ∃ η : K, 0 < η ∧ η ≤ δ ∧ η ≤ s y * (w y)⁻¹ := by
        by_cases δ ≤ s y * (w y)⁻¹
        · exact ⟨δ, by grind⟩
        · exact ⟨s y * (w y)⁻¹, by grind⟩
      refine ⟨η, p, fun ε p le => List.forall_mem_cons.mpr ⟨?_, rest ε p (by grind)⟩⟩
      have key := @mul_nonneg K _ (s y * (w y)⁻¹ - ε) (w y) (by grind) (by grind)
      have : (s y * (w y)⁻¹ - ε) * w y = s y - ε * w y := by have : w y ≠ 0 := (by grind); grind
      grind

theorem room_rat {w s : Fin n → Rat} (h : ∀ x, 0 ≤ s x ∧ (w x ≤ 0 ∨ 0 < s x)) :
    ∃ δ : K, 0 < δ ∧ ∀ x, δ * ofRat (w x) ≤ ofRat (s x) := by
  have ⟨δ, pos, fits⟩ := room (K := K) (w := fun x => ofRat (w x)) (s := fun x => ofRat (s x)) (fun x =>
    ⟨ofRat_nonneg (h x).1, (h x).2.imp (fun _ => by have := @ofRat_nonneg K _ (-w x); grind) ofRat_pos⟩) (List.finRange n)
  exact ⟨δ, pos, fun x => fits δ pos (by grind) x (List.mem_finRange x)⟩

/-! ## Combinations: what is desirable -/

/-- Adding it keeps a gamble desirable. -/
def Weak (D : (Ω → K) → Prop) (f : Ω → K) : Prop := ∀ g, D g → D fun x => f x + g x

section

variable {D : (Ω → K) → Prop} {f g : Ω → K}

theorem above (axioms : Axioms D) (h : D f) (le : ∀ x, f x ≤ g x) : D g := by
  by_cases some : ∃ x, 0 < g x - f x
  · exact along (axioms.add _ _ h (axioms.gain _ (fun x => by have := le x; grind) some)) (by grind)
  · exact along h fun x => by have := le x; have := not_exists.mp some x; grind

theorem weak_above (axioms : Axioms D) (h : Weak D f) (le : ∀ x, f x ≤ g x) : Weak D g :=
  fun k d => above axioms (h k d) fun x => by have := le x; grind

theorem weak_zero : Weak D fun _ => 0 := fun _ d => along d (by grind)

theorem weak_add (a : Weak D f) (b : Weak D g) : Weak D fun x => f x + g x := fun k d => along (a _ (b k d)) (by grind)

theorem supremum_price {B : Ω → K} {v : K} (below : ∀ ε, 0 < ε → D fun x => B x * (f x - (v - ε)))
    (beyond : ∀ ε, 0 < ε → ¬ D fun x => B x * (f x - (v + ε))) : IsSupremumPrice D f B v := by
  refine ⟨fun μ d => Classical.byContradiction fun _ => beyond (μ - v) (by grind) (along d (by grind)), fun u bound => ?_⟩
  exact Classical.byContradiction fun _ => by have := bound _ (below ((v - u) / 2) (by grind)); grind

theorem price_unique {B : Ω → K} {u v : K} (a : IsSupremumPrice D f B u) (b : IsSupremumPrice D f B v) : u = v := by
  have := a.2 v b.1; have := b.2 u a.1; grind

end

/-- `payoff + ε * weight` is desirable for each `ε > 0`. A closed bet has weight 0. -/
structure Bet (Ω : Type) where
  payoff : Ω → Rat
  weight : Ω → Rat

def Bet.at (b : Bet Ω) (ε : K) (x : Ω) : K := ofRat (b.payoff x) + ε * ofRat (b.weight x)

def Holds (D : (Ω → K) → Prop) (b : Bet Ω) : Prop := ∀ ε : K, 0 < ε → D (b.at ε)

def bet : Assessment Ω → Bet Ω
  | .desirable f => ⟨f, fun _ => 0⟩
  | .lower f B c | .comparison f B c => ⟨fun x => B x * (f x - c), B⟩
  | .upper f B c => ⟨fun x => B x * (c - f x), B⟩

theorem meets_iff {D : (Ω → K) → Prop} (a : Assessment Ω) : Meets D a ↔ Holds D (bet a) := by
  cases a <;> simp only [Meets, Holds, bet] <;> unfold Bet.at <;> constructor
  case desirable.mp => exact fun h _ _ => along h fun _ => by algebra
  case desirable.mpr => exact fun h => along (h 1 (by grind)) fun _ => by algebra
  case upper.mp c => exact fun h ε _ => along (h (ofRat c + ε) (by grind)) fun _ => by algebra
  case upper.mpr c => exact fun h μ _ => along (h (μ - ofRat c) (by grind)) fun _ => by algebra
  case lower.mp c | comparison.mp c => exact fun h ε _ => along (h (ofRat c - ε) (by grind)) fun _ => by algebra
  case lower.mpr c | comparison.mpr c => exact fun h μ _ => along (h (ofRat c - μ) (by grind)) fun _ => by algebra

variable {m other : Model n}

theorem axioms (m : Model n) : Axioms (Extension K m) where
  gain f a b _ axioms _ _ := axioms.gain f a b
  add f g a b D axioms c d := axioms.add f g (a D axioms c d) (b D axioms c d)
  scale k f p a D axioms c d := axioms.scale k f p (a D axioms c d)

theorem assessed {a} (h : a ∈ m.assessments) : Holds (Extension K m) (bet a) :=
  fun ε pos _ _ meets _ => (meets_iff a).mp (meets a h) ε pos

theorem exchangeable {s} (h : s ∈ m.sequences) : Exchangeable (Extension K m) s :=
  fun f c y z alike d D axioms meets symmetric => symmetric s h f c y z alike (d D axioms meets symmetric)

/-- Stakes on the assessments at some positions. -/
abbrev Stakes := List (Nat × Rat)

def betAt (m : Model n) (j : Nat) : Bet (Fin n) := bet (m.assessments.getD j (.desirable fun _ => 0))

def staked (m : Model n) (part : Bet (Fin n) → Fin n → Rat) : List (Nat × Rat) → Fin n → Rat
  | [], _ => 0
  | (j, c) :: rest, x => c * part (betAt m j) x + staked m part rest x

/-- What a sequence gives to each of its permutations, so that all end with the mean of `f`. -/
def share (s : Sequences n) (f : Fin n → Rat) (y z : Fin n) : Rat :=
  if z ∈ s.permutations y then f y / (s.permutations y).length else 0

/-- In an exchangeable model, `f` less its mean over the permutations. -/
def moved (m : Model n) (f : Fin n → Rat) (x : Fin n) : Rat :=
  match m.sequences with
  | none => 0
  | some s => total (share s f x) - total fun y => share s f y x

/-- The stakes, and the moves that spread their slack against the target `t` evenly. -/
def paid (m : Model n) (c : Stakes) (t : Fin n → Rat) : Bet (Fin n) :=
  ⟨fun x => staked m Bet.payoff c x + moved m (fun y => t y - staked m Bet.payoff c y) x, staked m Bet.weight c⟩

abbrev Valid (m : Model n) (c : Stakes) : Prop := ∀ s ∈ c, s.1 < m.assessments.length ∧ 0 < s.2

theorem staked_holds {δ : K} (pos : 0 < δ) (stakes : List (Nat × Rat))
    (valid : ∀ s ∈ stakes, s.1 < m.assessments.length ∧ 0 < s.2) :
    let pays := fun x => ofRat (staked m Bet.payoff stakes x) + δ * ofRat (staked m Bet.weight stakes x)
    Weak (Extension K m) pays ∧ (stakes ≠ [] → Extension K m pays) := by
  induction stakes with
  | nil => exact ⟨along weak_zero fun _ => by simp only [staked]; algebra, by simp⟩
  | cons s rest ih =>
    obtain ⟨⟨inside, stake⟩, valid⟩ := List.forall_mem_cons.mp valid
    have own : Holds (Extension K m) (betAt m s.1) := assessed (by simp [inside])
    have := (ih valid).1 _ ((axioms m).scale _ _ (ofRat_pos stake) (own δ pos))
    intro pays
    have whole : Extension K m pays := along this fun x => by simp only [pays, staked, Bet.at]; algebra
    exact ⟨fun g => (axioms m).add _ g whole, fun _ => whole⟩

theorem weak_total {D : (Fin n → K) → Prop} {f : Fin n → Fin n → Rat} (h : ∀ y, Weak D fun x => ofRat (f y x)) :
    Weak D fun x => ofRat (total fun y => f y x) := by
  unfold total
  induction List.finRange n with
  | nil => exact along weak_zero fun _ => ofRat_zero.symm
  | cons y _ ih => exact along (weak_add (h y) ih) fun _ => (ofRat_add _ _).symm

theorem total_linear (a b : Rat) (f g : Fin n → Rat) : (total fun y => a * f y + b * g y) = a * total f + b * total g := by
  unfold total
  induction List.finRange n <;> simp only [List.map, List.sum_cons, List.sum_nil] <;> grind

theorem total_at (x : Fin n) (f : Fin n → Rat) : (total fun y => indicator (x = y) * f y) = f x := by
  have general (ys : List (Fin n)) (h : ys.Nodup) : (ys.map fun y => indicator (x = y) * f y).sum = indicator (x ∈ ys) * f x := by
    induction ys <;> simp_all [indicator] <;> grind
  simpa [indicator, total] using general _ (List.nodup_finRange n)

theorem moved_weak (f : Fin n → Rat) : Weak (Extension K m) fun x => ofRat (moved m f x) := by
  unfold moved
  cases stated : m.sequences with
  | none => exact along weak_zero fun _ => ofRat_zero.symm
  | some s =>
    have move (y z) : Weak (Extension K m) fun x => ofRat (share s f y z * (indicator (x = y) - indicator (x = z))) := by
      by_cases alike : z ∈ s.permutations y
      · exact fun g d => along (exchangeable stated g (ofRat (share s f y z)) y z alike d) (by grind)
      · exact along weak_zero fun _ => by simp only [share, alike, if_false, Rat.zero_mul, ofRat_zero]
    refine along (weak_total fun y => weak_total (move y)) fun x => congrArg ofRat ?_
    have inner (y) : (total fun z => share s f y z * (indicator (x = y) - indicator (x = z))) =
        1 * (indicator (x = y) * total (share s f y)) + -1 * share s f y x := by
      rw [← total_at x (share s f y), Rat.one_mul, ← total_linear]
      exact congrArg total (funext (by grind))
    simp only [inner, total_linear, total_at]; grind

theorem combination_holds {c : Stakes} (valid : Valid m c) {δ : K} (pos : 0 < δ) (t) :
    Weak (Extension K m) ((paid m c t).at δ) ∧ (c ≠ [] → Extension K m ((paid m c t).at δ)) := by
  have ⟨weak, strict⟩ := staked_holds pos c valid
  have moves := moved_weak (K := K) (m := m) fun y => t y - staked m Bet.payoff c y
  constructor
  · exact along (weak_add moves weak) fun x => by simp only [Bet.at, paid]; algebra
  · exact fun h => along (moves _ (strict h)) fun x => by simp only [Bet.at, paid]; algebra

def slack (m : Model n) (c : Stakes) (t : Fin n → Rat) (x : Fin n) : Rat := t x - (paid m c t).payoff x

/-- The combination pays at most `t`, and less wherever one of its open bets is in force. -/
abbrev Supports (m : Model n) (c : Stakes) (t : Fin n → Rat) : Prop :=
  Valid m c ∧ ∀ x, 0 ≤ slack m c t x ∧ (0 < slack m c t x ∨ staked m Bet.weight c x ≤ 0)

abbrev Shows (m : Model n) (c : Stakes) (t : Fin n → Rat) : Prop :=
  Supports m c t ∧ (c ≠ [] ∨ ∃ x, 0 < slack m c t x)

theorem supported {c t} (h : Supports m c t) : ∃ δ : K, 0 < δ ∧ ∀ x, (paid m c t).at δ x ≤ ofRat (t x) := by
  have ⟨δ, pos, fits⟩ := room_rat (K := K) fun x => ⟨(h.2 x).1, (h.2 x).2.symm⟩
  exact ⟨δ, pos, fun x => by have := fits x; simp only [slack, Bet.at, paid] at *; algebra⟩

theorem weak_of_supports {c t} (h : Supports m c t) : Weak (Extension K m) fun x => ofRat (t x) :=
  have ⟨_, pos, le⟩ := supported (K := K) h
  weak_above (axioms m) (combination_holds h.1 pos t).1 le

theorem shown {c t} (h : Shows m c t) : Extension K m fun x => ofRat (t x) := by
  by_cases empty : c = []
  · have ⟨y, more⟩ := h.2.resolve_left (by simp [empty])
    have gain := (axioms (K := K) m).gain (fun x => ofRat (slack m c t x)) (fun x => ofRat_nonneg (h.1.2 x).1) ⟨y, ofRat_pos more⟩
    exact along (moved_weak (fun y => t y - staked m Bet.payoff c y) _ gain) fun x => by
      simp only [slack, paid, empty, staked]; algebra
  · have ⟨_, pos, le⟩ := supported (K := K) h.1
    exact above (axioms m) ((combination_holds h.1.1 pos t).2 empty) le

/-! ## Limits: what is desirable with any small margin -/

/-- `stakes` pay at most the target `t`, and `direction` at most `a * t + b * margin`. -/
structure Limit where
  stakes : Stakes := []
  direction : Stakes := []
  a : Rat := 0
  b : Rat := 1

abbrev Reaches (m : Model n) (l : Limit) (t g : Fin n → Rat) : Prop :=
  Valid m l.stakes ∧ Valid m l.direction ∧ 0 ≤ l.a ∧ 0 < l.b ∧ ∀ x,
    let first := slack m l.stakes t x
    let second := slack m l.direction (fun x => l.a * t x + l.b * g x) x
    0 ≤ first ∧ 0 ≤ second ∧
      (0 < first ∨ 0 < second ∨ staked m Bet.weight l.stakes x ≤ 0 ∧ staked m Bet.weight l.direction x ≤ 0)

theorem limit {l t g} (h : Reaches m l t g) (margin : Extension K m fun x => ofRat (g x)) :
    Holds (Extension K m) ⟨t, g⟩ := by
  intro ε pos
  obtain ⟨valid, valid', a, b, fits⟩ := h
  have a := ofRat_nonneg (K := K) a; have b := ofRat_pos (K := K) b
  -- Add so little of the direction that at most half of the margin is used.
  obtain ⟨η, small, used⟩ : ∃ η : K, 0 < η ∧ η * ofRat l.b = ε / 2 :=
    ⟨ε / 2 * (ofRat l.b)⁻¹, mul_pos (by grind) (inv_pos b), by have : (ofRat l.b : K) ≠ 0 := (by grind); grind⟩
  have ⟨δ, positive, le⟩ := room (K := K)
    (w := fun x => ofRat (staked m Bet.weight l.stakes x) + η * ofRat (staked m Bet.weight l.direction x))
    (s := fun x => ofRat (slack m l.stakes t x) + η * ofRat (slack m l.direction (fun x => l.a * t x + l.b * g x) x))
    (fun x => by
      obtain ⟨first, second, cases⟩ := fits x
      have first := ofRat_nonneg (K := K) first
      have second := mul_nonneg (by grind : 0 ≤ η) (ofRat_nonneg second)
      refine ⟨by grind, ?_⟩
      rcases cases with h | h | ⟨h, h'⟩
      · have := ofRat_pos (K := K) h; grind
      · have := mul_pos small (ofRat_pos h); grind
      · have := ofRat_nonneg (K := K) (q := -staked m Bet.weight l.stakes x) (by grind)
        have := mul_nonneg (by grind : 0 ≤ η) (ofRat_nonneg (q := -staked m Bet.weight l.direction x) (by grind))
        left; simp only [ofRat_neg] at *; grind) (List.finRange n)
  have extra := mul_nonneg (mul_nonneg (by grind : 0 ≤ η) a) (by grind : 0 ≤ ε)
  have factor : 0 < 1 + η * ofRat l.a := by have := mul_nonneg (by grind : 0 ≤ η) a; grind
  have rest := (axioms m).scale ((ε / 2 + η * ofRat l.a * ε) * η⁻¹) _ (mul_pos (by grind) (inv_pos small)) margin
  have sum := (combination_holds valid positive t).1 _
    ((axioms m).scale η _ small ((combination_holds valid' positive fun x => l.a * t x + l.b * g x).1 _ rest))
  have whole : Extension K m fun x => (1 + η * ofRat l.a) * Bet.at ⟨t, g⟩ ε x := above (axioms m) sum fun x => by
    have le := le δ positive (by grind) x (List.mem_finRange x)
    have : η * η⁻¹ = 1 := by have : η ≠ 0 := (by grind); grind
    simp only [Bet.at, slack, paid, ofRat_add, ofRat_sub, ofRat_mul] at le ⊢
    refine (?_ : ∀ p q r s : K, p ≤ q → s - r = q - p → r ≤ s) _ _ _ _ le (by clear le; grind)
    grind
  exact along ((axioms m).scale _ _ (inv_pos factor) whole) fun x => by
    have : 1 + η * ofRat l.a ≠ 0 := by grind
    grind

abbrev IsGain (g : Fin n → Rat) : Prop := (∀ x, 0 ≤ g x) ∧ ∃ x, 0 < g x

theorem gain {g} (h : IsGain g) : Extension K m fun x => ofRat (g x) :=
  (axioms m).gain _ (fun x => ofRat_nonneg (h.1 x)) (h.2.imp fun _ => ofRat_pos)

/-! ## Layers: what is not desirable -/

abbrev Layer (n : Nat) := List (Fin n × Rat)

def weigh : Layer n → (Fin n → Rat) → Rat
  | [], _ => 0
  | (x, mass) :: rest, f => mass * f x + weigh rest f

def expect : Layer n → (Fin n → K) → K
  | [], _ => 0
  | (x, mass) :: rest, f => ofRat mass * f x + expect rest f

theorem expect_ofRat (p : Layer n) (f : Fin n → Rat) : expect p (fun x => (ofRat (f x) : K)) = ofRat (weigh p f) := by
  induction p <;> simp only [expect, weigh] <;> algebra

theorem expect_linear (p : Layer n) (a b : K) (f g h : Fin n → K) (same : ∀ x, h x = a * f x + b * g x) :
    expect p h = a * expect p f + b * expect p g := by
  induction p <;> simp only [expect, same] <;> grind

theorem expect_gain {p : Layer n} {f : Fin n → K} (masses : ∀ e ∈ p, 0 < e.2) (h : ∀ x, 0 ≤ f x) :
    0 ≤ expect p f ∧ ∀ e ∈ p, 0 < f e.1 → 0 < expect p f := by
  induction p with
  | nil => simp only [expect]; grind
  | cons e rest ih =>
    obtain ⟨mass, masses⟩ := List.forall_mem_cons.mp masses
    have mass := ofRat_pos (K := K) mass
    have := mul_nonneg (by grind : (0 : K) ≤ ofRat e.2) (h e.1); have := @mul_pos K _ _ (f e.1) mass
    have ⟨_, _⟩ := ih masses
    simp only [expect, List.forall_mem_cons]; grind

/-- The first expectation that is not 0 is positive. If all are 0, `tie` decides. -/
def Positive (tie : Bool) : List (Layer n) → (Fin n → K) → Prop
  | [], _ => tie
  | p :: rest, f => 0 < expect p f ∨ expect p f = 0 ∧ Positive tie rest f

def favours (tie : Bool) (b : Bet (Fin n)) : List (Layer n) → Bool
  | [] => tie
  | p :: rest =>
    0 ≤ weigh p b.payoff ∧ 0 ≤ weigh p b.weight ∧ (0 < weigh p b.weight ∨ 0 < weigh p b.payoff ∨ favours tie b rest)

theorem favoured {tie b} {layers : List (Layer n)} (h : favours tie b layers) : Holds (Positive (K := K) tie layers) b := by
  intro ε pos
  induction layers with
  | nil => exact h
  | cons p rest ih =>
    simp only [favours, decide_eq_true_eq] at h
    have value := expect_linear p 1 ε (fun x => ofRat (b.payoff x)) (fun x => ofRat (b.weight x)) (b.at ε) (by simp only [Bet.at]; grind)
    rw [expect_ofRat, expect_ofRat] at value
    have := ofRat_nonneg (K := K) h.1; have := mul_nonneg (by grind : 0 ≤ ε) (ofRat_nonneg h.2.1)
    have := fun h => mul_pos pos (ofRat_pos (q := weigh p b.weight) h); have := @ofRat_pos K _ (weigh p b.payoff)
    simp only [Positive]; grind

abbrev Masses (layers : List (Layer n)) : Prop := ∀ p ∈ layers, ∀ e ∈ p, 0 < e.2

abbrev Covers (layers : List (Layer n)) (x : Fin n) : Prop := ∃ p ∈ layers, ∃ e ∈ p, e.1 = x

theorem positive_gain {tie} {layers : List (Layer n)} {f : Fin n → K} (masses : Masses layers) (h : ∀ x, 0 ≤ f x)
    (strict : tie = true ∨ ∃ x, 0 < f x ∧ Covers layers x) : Positive tie layers f := by
  induction layers with
  | nil => simpa [Positive, Covers] using strict
  | cons p rest ih =>
    obtain ⟨mass, masses⟩ := List.forall_mem_cons.mp masses
    have ⟨nonneg, pos⟩ := expect_gain mass h
    by_cases more : 0 < expect p f
    · exact .inl more
    · refine .inr ⟨by grind, ih masses (strict.imp_right fun ⟨x, gain, q, inside, e, member, same⟩ => ?_)⟩
      exact ⟨x, gain, q, by grind, e, member, same⟩

theorem not_both {layers : List (Layer n)} {f g : Fin n → K} (a : Positive false layers f) (b : Positive true layers g)
    (opposite : ∀ x, g x = -f x) : False := by
  induction layers with
  | nil => simp [Positive] at a
  | cons p rest ih =>
    have := expect_linear p (-1) 0 f f g (by grind)
    simp only [Positive] at a b; grind

def massAt (p : Layer n) (y : Fin n) : Rat := weigh p fun x => indicator (x = y)

/-- Each assessment comes out positive, and a sequence has the same masses as its permutations. -/
abbrev Respects (m : Model n) (tie : Bool) (layers : List (Layer n)) : Prop :=
  Masses layers ∧ (tie = true ∨ ∀ x, Covers layers x) ∧ (∀ a ∈ m.assessments, favours tie (bet a) layers) ∧
    ∀ s ∈ m.sequences, ∀ y, ∀ z ∈ s.permutations y, ∀ p ∈ layers, massAt p y = massAt p z

theorem respected {tie layers f} (h : Respects m tie layers) (d : Extension K m f) : Positive tie layers f := by
  obtain ⟨masses, covered, bets, symmetric⟩ := h
  refine d _ ⟨fun f a ⟨x, b⟩ => positive_gain masses a (covered.imp_right fun all => ⟨x, b, all x⟩), ?_, ?_⟩
    (fun a h => (meets_iff a).mpr (favoured (bets a h))) fun s stated f c y z alike => ?_
  · clear masses covered bets symmetric; intro f g
    induction layers with
    | nil => exact fun a _ => a
    | cons p rest ih => have := expect_linear p 1 1 f g (fun x => f x + g x) (by grind); simp only [Positive]; grind
  · clear masses covered bets symmetric; intro c f pos
    induction layers with
    | nil => exact id
    | cons p rest ih =>
      have := expect_linear p c 0 f f (fun x => c * f x) (by grind); have := @mul_pos K _ c (expect p f) pos
      simp only [Positive]; grind
  · have even := symmetric s stated y z alike
    clear masses covered bets symmetric
    induction layers with
    | nil => exact id
    | cons p rest ih =>
      obtain ⟨zero, even⟩ := List.forall_mem_cons.mp even
      have value := expect_linear p 1 c f (fun x => ofRat (indicator (x = y) - indicator (x = z)))
        (fun x => f x + c * ofRat (indicator (x = y) - indicator (x = z))) (by grind)
      rw [expect_linear p 1 (-1) (fun x => ofRat (indicator (x = y))) (fun x => ofRat (indicator (x = z)))
        (fun x => ofRat (indicator (x = y) - indicator (x = z))) (by grind), expect_ofRat, expect_ofRat] at value
      simp only [massAt] at zero
      rw [zero] at value
      have same : expect p (fun x => f x + c * ofRat (indicator (x = y) - indicator (x = z))) = expect p f := by grind
      simp only [Positive, same]
      exact Or.imp_right (And.imp_right (ih even))

/-- No `t - ε * w` is desirable. -/
abbrev Excludes (m : Model n) (layers : List (Layer n)) (t w : Fin n → Rat) : Prop :=
  Respects m false layers ∧ favours true ⟨fun x => -t x, w⟩ layers

theorem excluded {layers t w} (h : Excludes m layers t w) {ε : K} (pos : 0 < ε) :
    ¬ Extension K m fun x => ofRat (t x) - ε * ofRat (w x) :=
  fun d => not_both (respected h.1 d) (favoured h.2 ε pos) fun x => by simp only [Bet.at]; algebra

theorem not_shown {layers t} (h : Excludes m layers t fun _ => 0) : ¬ Extension K m fun x => ofRat (t x) :=
  fun d => excluded h (ε := 1) (by grind) (along d fun x => by algebra)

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
  · have := ofRat_nonneg (K := K) (pays x); have := mul_nonneg (by grind : 0 ≤ ε) (ofRat_nonneg (nonneg x))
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
  cases a <;> cases stated <;> simp only [Bet.at, bet, bought, seen, whole, ofRat_mul, ofRat_sub, ofRat_neg, ofRat_one] <;> grind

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
    have := mul_nonneg (by grind : 0 ≤ ε) (nonneg x)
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

/-! ## Laws of every coherent model -/

theorem ofRat_div (a b : Rat) : (ofRat (a / b) : K) = ofRat a / ofRat b := Field.NormNum.ofRat_div a b

theorem ofRat_numeral (k : Nat) : (ofRat (no_index (OfNat.ofNat k)) : K) = @OfNat.ofNat K k (Semiring.ofNat k) := by
  simp only [ofRat, Field.NormNum.ofRat, Rat.num_ofNat, Rat.den_ofNat, Ring.intCast_ofNat, Semiring.natCast_one]
  generalize @OfNat.ofNat K k _ = a
  grind

macro "unfolded" h:ident : tactic => `(tactic|
  simp only [ofRat_add, ofRat_sub, ofRat_mul, ofRat_neg, ofRat_div, ofRat_numeral] at $h:ident)

/-- The almost desirable gambles are such a cone, and so are the nonnegative ones. -/
structure Cone (C : (Ω → K) → Prop) : Prop where
  zero : C fun _ => 0
  add : ∀ (c : K) {f g}, 0 < c → C f → C g → C fun x => c * f x + g x
  above : ∀ {f g}, C f → (∀ x, f x ≤ g x) → C g

def Price (C : (Ω → K) → Prop) (f : Ω → K) (v : K) : Prop := C (fun x => f x - v) ∧ ∀ μ, C (fun x => f x - μ) → μ ≤ v

theorem nonnegative_cone : Cone fun f : Ω → K => ∀ x, 0 ≤ f x where
  zero := by grind
  add c f _ pos a b x := by have := @mul_nonneg K _ c (f x) (by grind) (a x); have := b x; grind
  above a le x := by have := a x; have := le x; grind

theorem infimum_price {f : Ω → K} {v} (h : IsInfimum f v) : Price (fun f => ∀ x, 0 ≤ f x) f v :=
  ⟨fun x => by have := h.1 x; grind, fun μ le => h.2 μ fun x => by have := le x; grind⟩

variable {D : (Ω → K) → Prop} {outcome : Ω → Fin n} {A : List (Assessment (Fin n))}

theorem almost_nonnegative (h : CoherentFor D outcome A) {f : Ω → K} (le : ∀ x, 0 ≤ f x) : Almost D f := fun _ _ =>
  h.axioms.gain _ (fun x => by have := le x; grind) (h.nonempty.elim fun x => ⟨x, by have := le x; grind⟩)

theorem almost_cone (h : CoherentFor D outcome A) : Cone (Almost D) where
  zero := almost_nonnegative h (by grind)
  above a le ε pos := above h.axioms (a ε pos) fun x => by have := le x; grind
  add c _ _ positive a b ε pos := by
    have part := h.axioms.scale c _ positive (a (ε / 2 * c⁻¹) (mul_pos (by grind) (inv_pos positive)))
    exact along (h.axioms.add _ _ part (b (ε / 2) (by grind))) fun x => by have : c ≠ 0 := (by grind); grind

theorem lower_price (h : CoherentFor D outcome A) {f : Ω → K} {v} (sup : IsSupremumPrice D f (fun _ => 1) v) :
    Price (Almost D) f v := by
  refine ⟨fun ε pos => Classical.byContradiction fun no => ?_, fun μ d => Classical.byContradiction fun _ => ?_⟩
  · have := sup.2 (v - ε) fun μ d => Classical.byContradiction fun _ => no (above h.axioms d (by grind))
    grind
  · have := sup.1 ((μ + v) / 2) (along (d ((μ - v) / 2) (by grind)) (by grind))
    grind

theorem zero_price (h : CoherentFor D outcome A) : Price (Almost D) (fun _ => (0 : K)) 0 :=
  ⟨almost_nonnegative h (by grind), fun μ d => Classical.byContradiction fun _ =>
    h.consistent (along (d μ (by grind)) (by grind))⟩

def payoffAt (A : List (Assessment (Fin n))) (j : Nat) : Fin n → Rat := (betAt ⟨A, everything, none⟩ j).payoff

theorem almost_assessed (h : CoherentFor D outcome A) (j : Nat)
    (valid : j < A.length ∧ ∀ x, (betAt ⟨A, everything, none⟩ j).weight x ≤ 1) :
    Almost D fun x => ofRat (payoffAt A j (outcome x)) := fun ε pos => by
  have holds := (meets_iff _).mp (h.meets (A.getD j (.desirable fun _ => 0)) (by simp [valid.1])) ε pos
  refine above h.axioms holds fun x => ?_
  have := mul_nonneg (by grind : 0 ≤ ε) (ofRat_nonneg (Rat.le_iff_sub_nonneg _ _ |>.mp (valid.2 (outcome x))))
  simp only [Bet.at, payoffAt, betAt, ofRat_sub, ofRat_one] at *; grind

/-- What a cone's members add up to bounds the price of a gamble that lies above them. -/
theorem priced {C : (Ω → K) → Prop} (cone : Cone C) {f g : Ω → K} {v : K} (price : Price C f v) (μ : K) (sum : C g)
    (le : ∀ x, g x ≤ f x - μ) : μ ≤ v := price.2 μ (cone.above sum le)

end Proof
end
