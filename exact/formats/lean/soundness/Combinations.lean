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
  | .lower f B c | .comparison f B c => ⟨fun x => excess (B x) (f x) c, B⟩
  | .upper f B c => ⟨fun x => excess (B x) c (f x), B⟩

theorem meets_iff {D : (Ω → K) → Prop} (a : Assessment Ω) : Meets D a ↔ Holds D (bet a) := by
  cases a <;> simp only [Meets, Holds, bet, excess_eq] <;> unfold Bet.at <;> constructor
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

def staked (m : Model n) (part : Bet (Fin n) → Fin n → Rat) (c : Stakes) (x : Fin n) : Rat := weigh c fun j => part (betAt m j) x

/-- The sum of `f` over the sequences whose representative is outcome `r`. -/
def atomTotal (s : Sequences n) (r : Nat) (f : Fin n → Rat) : Rat :=
  weigh (((List.finRange n).filter fun y => Nat.beq (s.representative y) r).map (·, 1)) f

/-- It is `k r`, with `r` evaluated first, so that the kernel finds `k r` among what it has computed before. -/
def evaluated (r : Nat) (k : Nat → Rat) : Rat := r.rec (k 0) fun before _ => k before.succ

/-- In an exchangeable model, `f` less its mean over the permutations. -/
def moved (m : Model n) (f : Fin n → Rat) (x : Fin n) : Rat :=
  match m.sequences with
  | none => 0
  | some s =>
    let size := evaluated (s.representative x) fun r => atomTotal s r fun _ => 1
    (size * f x - evaluated (s.representative x) fun r => atomTotal s r f) / size

theorem atoms {k length : Nat} (representative : Fin n → Fin n) (all : List (Fin n))
    (h : (∀ y, representative y ∈ all ∧ (digits k length y).Perm (digits k length (representative y))) ∧
      ∀ y ∈ all, ∀ z ∈ all, (digits k length y).Perm (digits k length z) → y = z) (y z) :
    representative y = representative z ↔ (digits k length y).Perm (digits k length z) :=
  ⟨fun same => (h.1 y).2.trans (same ▸ (h.1 z).2.symm),
    fun alike => h.2 _ (h.1 y).1 _ (h.1 z).1 ((h.1 y).2.symm.trans (alike.trans (h.1 z).2))⟩

/-- The stakes, and the moves that spread their slack against the target `t` evenly. -/
def paid (m : Model n) (c : Stakes) (t : Fin n → Rat) : Bet (Fin n) :=
  ⟨fun x => staked m Bet.payoff c x + moved m (fun y => t y - staked m Bet.payoff c y) x, staked m Bet.weight c⟩

abbrev Valid (m : Model n) (c : Stakes) : Prop := ∀ s ∈ c, s.1 < m.assessments.length ∧ 0 < s.2

theorem staked_holds {δ : K} (pos : 0 < δ) (stakes : List (Nat × Rat))
    (valid : ∀ s ∈ stakes, s.1 < m.assessments.length ∧ 0 < s.2) :
    let pays := fun x => ofRat (staked m Bet.payoff stakes x) + δ * ofRat (staked m Bet.weight stakes x)
    Weak (Extension K m) pays ∧ (stakes ≠ [] → Extension K m pays) := by
  induction stakes with
  | nil => exact ⟨along weak_zero fun _ => by simp only [staked, weigh_nil]; algebra, by simp⟩
  | cons s rest ih =>
    obtain ⟨⟨inside, stake⟩, valid⟩ := List.forall_mem_cons.mp valid
    have own : Holds (Extension K m) (betAt m s.1) := assessed (by simp [inside])
    have := (ih valid).1 _ ((axioms m).scale _ _ (ofRat_pos stake) (own δ pos))
    intro pays
    have whole : Extension K m pays := along this fun x => by simp only [pays, staked, weigh_cons, Bet.at]; algebra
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

theorem evaluated_eq (r k) : evaluated r k = k r := by cases r <;> rfl

theorem atomTotal_eq (s : Sequences n) (x f) :
    atomTotal s (s.representative x) f = total fun y => indicator (s.representative x = s.representative y) * f y := by
  unfold atomTotal total
  induction List.finRange n with
  | nil => exact weigh_nil _
  | cons y _ ih =>
    simp only [List.filter_cons, List.map_cons, List.sum_cons, ← ih, Nat.beq_eq, Fin.val_inj]
    split <;> simp only [List.map_cons, weigh_cons, indicator] <;> grind

theorem moved_weak (f : Fin n → Rat) : Weak (Extension K m) fun x => ofRat (moved m f x) := by
  unfold moved
  cases stated : m.sequences with
  | none => exact along weak_zero fun _ => ofRat_zero.symm
  | some s =>
    let size (y) := atomTotal s (s.representative y) fun _ => 1
    let share (y z) := indicator (s.representative y = s.representative z) * (f y / size y)
    have move (y z) : Weak (Extension K m) fun x => ofRat (share y z * (indicator (x = y) - indicator (x = z))) := by
      by_cases alike : s.representative y = s.representative z
      · exact fun g d => along (exchangeable stated g (ofRat (share y z)) y z alike d) (by grind)
      · exact along weak_zero fun _ => by simp only [share, indicator, alike, if_false, Rat.zero_mul, ofRat_zero]
    refine along (weak_total fun y => weak_total (move y)) fun x => congrArg ofRat ?_
    have inner (y) : (total fun z => share y z * (indicator (x = y) - indicator (x = z))) =
        1 * (indicator (x = y) * total (share y)) + -1 * share y x := by
      rw [← total_at x (share y), Rat.one_mul, ← total_linear]
      exact congrArg total (funext (by grind))
    have given : total (share x) = f x / size x * size x + 0 * size x := by
      conv => rhs; simp only [size, atomTotal_eq, ← total_linear]
      exact congrArg total (funext fun _ => by simp only [share, size, atomTotal_eq]; grind)
    have received : (total fun y => share y x) = (size x)⁻¹ * atomTotal s (s.representative x) f + 0 * total f := by
      rw [atomTotal_eq, ← total_linear]
      exact congrArg total (funext fun y => by simp only [share, size, indicator]; grind)
    simp only [inner, total_linear, total_at, evaluated_eq, given, received, size]; grind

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
      simp only [slack, paid, empty, staked, weigh_nil]; algebra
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

theorem divided {a b : K} (h : 0 < a) (k : 0 < b) : ∃ c, 0 < c ∧ c * b = a :=
  ⟨a * b⁻¹, mul_pos h (inv_pos k), by rw [Semiring.mul_assoc, Field.inv_mul_cancel (ne_zero k), Semiring.mul_one]⟩

theorem moved_le {p q r s : K} (le : p ≤ q) (same : s - r = q - p) : r ≤ s := by grind

/-- Two slacks, of which one is positive wherever one of two weights is, keep that in a positive mixture. -/
theorem mixed {η : K} (pos : 0 < η) {s s' w w' : Rat} (h : 0 ≤ s ∧ 0 ≤ s' ∧ (0 < s ∨ 0 < s' ∨ w ≤ 0 ∧ w' ≤ 0)) :
    0 ≤ ofRat s + η * ofRat s' ∧ (ofRat w + η * ofRat w' ≤ 0 ∨ 0 < ofRat s + η * ofRat s') := by
  have first := ofRat_nonneg (K := K) h.1; have second := mul_nonneg (le_of_lt pos) (ofRat_nonneg h.2.1)
  refine ⟨by clear h; grind only, ?_⟩
  rcases h.2.2 with h | h | ⟨h, h'⟩
  · exact .inr (add_pos (ofRat_pos h) second)
  · exact .inr (Semiring.add_comm _ (ofRat s : K) ▸ add_pos (mul_pos pos (ofRat_pos h)) first)
  · have := ofRat_nonneg (K := K) (Rat.neg_le_neg h); have := mul_nonneg (le_of_lt pos) (ofRat_nonneg (Rat.neg_le_neg h'))
    left; simp only [ofRat_neg] at *; grind only

theorem limit {l t g} (h : Reaches m l t g) (margin : Extension K m fun x => ofRat (g x)) :
    Holds (Extension K m) ⟨t, g⟩ := by
  intro ε pos
  obtain ⟨valid, valid', a, b, fits⟩ := h
  have a := ofRat_nonneg (K := K) a; have b := ofRat_pos (K := K) b
  -- Add so little of the direction that at most half of the margin is used.
  obtain ⟨η, small, used⟩ := divided (half_pos pos) b
  have ⟨δ, positive, le⟩ := room (fun x => mixed small (fits x)) (List.finRange n)
  have share := mul_nonneg (le_of_lt small) a
  have factor : 0 < 1 + η * ofRat l.a := add_pos (ofRat_one (K := K) ▸ ofRat_pos (by decide)) share
  obtain ⟨κ, left, unused⟩ := divided (add_pos (half_pos pos) (mul_nonneg share (le_of_lt pos))) small
  have sum := (combination_holds valid positive t).1 _ ((axioms m).scale η _ small
    ((combination_holds valid' positive fun x => l.a * t x + l.b * g x).1 _ ((axioms m).scale κ _ left margin)))
  have whole : Extension K m fun x => (1 + η * ofRat l.a) * Bet.at ⟨t, g⟩ ε x := above (axioms m) sum fun x => by
    have le := le δ positive (le_refl δ) x (List.mem_finRange x)
    simp only [Bet.at, slack, paid, ofRat_add, ofRat_sub, ofRat_mul] at le ⊢
    exact moved_le le (by clear le sum fits valid valid' margin factor share a b; grobner)
  exact along ((axioms m).scale _ _ (inv_pos factor) whole) fun x => by
    rw [← Semiring.mul_assoc, Field.inv_mul_cancel (ne_zero factor), Semiring.one_mul]

abbrev IsGain (g : Fin n → Rat) : Prop := (∀ x, 0 ≤ g x) ∧ ∃ x, 0 < g x

theorem gain {g} (h : IsGain g) : Extension K m fun x => ofRat (g x) :=
  (axioms m).gain _ (fun x => ofRat_nonneg (h.1 x)) (h.2.imp fun _ => ofRat_pos)
