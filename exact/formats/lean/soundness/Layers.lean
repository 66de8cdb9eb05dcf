/-! ## Layers: what is not desirable -/

abbrev Layer (n : Nat) := List (Fin n × Rat)

def expect : Layer n → (Fin n → K) → K
  | [], _ => 0
  | (x, mass) :: rest, f => ofRat mass * f x + expect rest f

theorem expect_ofRat (p : Layer n) (f : Fin n → Rat) : expect p (fun x => (ofRat (f x) : K)) = ofRat (weigh p f) := by
  induction p <;> simp only [expect, weigh_nil, weigh_cons] <;> algebra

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
    have := ofRat_nonneg (K := K) h.1; have := mul_nonneg (le_of_lt ‹0 < ε›) (ofRat_nonneg h.2.1)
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

def massAt (p : Layer n) (y : Nat) : Rat := weigh (p.filter fun e : Fin n × Rat => Nat.beq e.1 y) fun _ => 1

theorem massAt_eq (p : Layer n) (y : Fin n) : massAt p y = weigh p fun x => indicator (x = y) := by
  induction p with
  | nil => simp only [massAt, List.filter_nil, weigh_nil]
  | cons e _ ih =>
    rw [weigh_cons, ← ih]
    simp only [massAt, List.filter_cons, Nat.beq_eq, Fin.val_inj]
    split <;> simp only [weigh_cons, indicator] <;> grind

/-- Each assessment comes out positive, and a sequence has the same masses as its permutations. -/
abbrev Respects (m : Model n) (tie : Bool) (layers : List (Layer n)) : Prop :=
  Masses layers ∧ (tie = true ∨ ∀ x, Covers layers x) ∧ (∀ a ∈ m.assessments, favours tie (bet a) layers) ∧
    ∀ s ∈ m.sequences, ∀ y : Fin n, ∀ p ∈ layers, massAt p y = evaluated (s.representative y) (massAt p)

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
  · have even (p) (inside : p ∈ layers) : massAt p y = massAt p z := by
      rw [symmetric s stated y p inside, symmetric s stated z p inside, alike]
    clear masses covered bets symmetric
    induction layers with
    | nil => exact id
    | cons p rest ih =>
      obtain ⟨zero, even⟩ := List.forall_mem_cons.mp even
      have value := expect_linear p 1 c f (fun x => ofRat (indicator (x = y) - indicator (x = z)))
        (fun x => f x + c * ofRat (indicator (x = y) - indicator (x = z))) (by grind)
      rw [expect_linear p 1 (-1) (fun x => ofRat (indicator (x = y))) (fun x => ofRat (indicator (x = z)))
        (fun x => ofRat (indicator (x = y) - indicator (x = z))) (by grind), expect_ofRat, expect_ofRat] at value
      simp only [massAt_eq] at zero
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
