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
