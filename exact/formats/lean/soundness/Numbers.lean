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
theorem ne_zero {a : K} (h : 0 < a) : a ≠ 0 := by grind
theorem half_pos {a : K} (h : 0 < a) : 0 < a / 2 := by grind
theorem add_pos {a b : K} (h : 0 < a) (k : 0 ≤ b) : 0 < a + b := by grind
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

/-! ## Arithmetic that the kernel does quickly -/

/-- The rational `(plus - minus) / den`. The kernel has natural numbers built in, and unfolds each operation of `Rat`. -/
structure Quick where
  (plus minus den : Nat)
  positive : 0 < den

def Quick.value (q : Quick) : Rat := mkRat (Int.subNatNat q.plus q.minus) q.den

def Quick.of (r : Rat) : Quick :=
  r.num.rec (fun k => ⟨k, nat_lit 0, r.den, r.den_pos⟩) fun k => ⟨nat_lit 0, k.succ, r.den, r.den_pos⟩

def Quick.neg (a : Quick) : Quick := ⟨a.2, a.1, a.3, a.4⟩

def Quick.mul (a b : Quick) : Quick :=
  ⟨(a.1.mul b.1).add (a.2.mul b.2), (a.1.mul b.2).add (a.2.mul b.1), a.3.mul b.3, Nat.mul_pos a.4 b.4⟩

def Quick.add (a b : Quick) : Quick :=
  let u := b.3.div (a.3.gcd b.3); let v := a.3.div (a.3.gcd b.3)
  ⟨(a.1.mul u).add (b.1.mul v), (a.2.mul u).add (b.2.mul v), a.3.mul u, Nat.mul_pos a.4 (Nat.div_gcd_pos_of_pos_right _ b.4)⟩

theorem value_eq (q : Quick) : q.value = ((q.1 : Rat) - q.2) / q.3 := by
  simp only [Quick.value, Rat.mkRat_eq_div, Int.subNatNat_eq_coe, Rat.intCast_sub, Rat.intCast_natCast]

theorem den_ne (q : Quick) : (q.3 : Rat) ≠ 0 := Rat.ne_of_gt (Rat.natCast_pos.mpr q.4)

theorem value_of (r : Rat) : (Quick.of r).value = r := by
  refine .trans ?_ r.mkRat_self
  unfold Quick.of; cases r.num <;> simp only [Quick.value, Int.subNatNat_eq_coe] <;> rfl

theorem value_neg (a : Quick) : a.neg.value = -a.value := by simp only [value_eq, Quick.neg]; grind

theorem value_mul (a b : Quick) : (a.mul b).value = a.value * b.value := by
  have := den_ne a; have := den_ne b
  simp only [value_eq, Quick.mul, Nat.add_eq, Nat.mul_eq, Rat.natCast_add, Rat.natCast_mul]; grind

theorem value_add (a b : Quick) : (a.add b).value = a.value + b.value := by
  have left := den_ne a; have right := den_ne b
  have ⟨v, first⟩ := Nat.gcd_dvd_left a.3 b.3; have ⟨u, second⟩ := Nat.gcd_dvd_right a.3 b.3
  have pos := Nat.gcd_pos_of_pos_left b.3 a.4
  simp only [value_eq, Quick.add]
  generalize a.3.gcd b.3 = g at *
  have cancel (k) : (g * k).div g = k := Nat.mul_div_cancel_left k pos
  simp only [first, second, cancel, Nat.add_eq, Nat.mul_eq, Rat.natCast_add, Rat.natCast_mul] at left right ⊢
  clear first second cancel pos
  generalize (g : Rat) = g, (u : Rat) = u, (v : Rat) = v at *
  grind

def weigh {α : Type} (terms : List (α × Rat)) (f : α → Rat) : Rat :=
  Quick.value (terms.rec (.of 0) fun term _ rest => ((Quick.of term.2).mul (.of (f term.1))).add rest)

theorem weigh_nil {α : Type} (f : α → Rat) : weigh [] f = 0 := value_of 0

theorem weigh_cons {α : Type} (term : α × Rat) (rest f) : weigh (term :: rest) f = term.2 * f term.1 + weigh rest f := by
  simp only [weigh, value_add, value_mul, value_of]

def excess (B a b : Rat) : Rat := ((Quick.of B).mul ((Quick.of a).add (Quick.of b).neg)).value

theorem excess_eq (B a b : Rat) : excess B a b = B * (a - b) := by
  simp only [excess, value_add, value_mul, value_neg, value_of, Rat.sub_eq_add_neg]
