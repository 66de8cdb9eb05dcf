/-! # Definitions

To believe a theorem of this file, read this section and the theorem's own statement.
Prices, stakes and desirable gambles take their values in any ordered field `K`, such as the reals.
What the user wrote is rational, and `ofRat` reads it in `K`. An event is a gamble that pays 0 or 1. -/

set_option autoImplicit false
set_option linter.unusedSectionVars false
set_option maxRecDepth 100000
set_option maxHeartbeats 0
set_option synthInstance.maxSize 100000
set_option synthInstance.maxHeartbeats 0
noncomputable section
open Lean.Grind Std

class OrderedField (K : Type) extends Field K, LE K, LT K, LawfulOrderLT K, IsLinearOrder K, OrderedRing K

section
variable {Ω K : Type} [OrderedField K] {n : Nat}

def ofRat (q : Rat) : K := Field.NormNum.ofRat q

def indicator (p : Prop) [Decidable p] : Rat := if p then 1 else 0

def everything : Ω → Rat := fun _ => 1

/-- The axioms for desirable gambles: accept gains, sums and positive multiples. -/
structure Axioms (D : (Ω → K) → Prop) : Prop where
  gain : ∀ f : Ω → K, (∀ x, 0 ≤ f x) → (∃ x, 0 < f x) → D f
  add : ∀ f g, D f → D g → D fun x => f x + g x
  scale : ∀ (c : K) f, 0 < c → D f → D fun x => c * f x

/-- `v` is the supremum of the prices at which buying `f` is desirable, if the deal is called off outside `B`. -/
def IsSupremumPrice (D : (Ω → K) → Prop) (f B : Ω → K) (v : K) : Prop :=
  (∀ μ, D (fun x => B x * (f x - μ)) → μ ≤ v) ∧ ∀ u, (∀ μ, D (fun x => B x * (f x - μ)) → μ ≤ u) → v ≤ u

/-- Desirable with any gift, however small. -/
def Almost (D : (Ω → K) → Prop) (f : Ω → K) : Prop := ∀ ε : K, 0 < ε → D fun x => f x + ε

/-- `lower f B c` is P(f | B) ≥ c. A `comparison` says the same, but states no bound that could be tight. -/
inductive Assessment (Ω : Type)
  | desirable (f : Ω → Rat)
  | lower (f B : Ω → Rat) (c : Rat)
  | upper (f B : Ω → Rat) (c : Rat)
  | comparison (f B : Ω → Rat) (c : Rat)

def Meets (D : (Ω → K) → Prop) : Assessment Ω → Prop
  | .desirable f => D fun x => ofRat (f x)
  | .lower f B c | .comparison f B c => ∀ μ, μ < ofRat c → D fun x => ofRat (B x) * (ofRat (f x) - μ)
  | .upper f B c => ∀ μ, ofRat c < μ → D fun x => ofRat (B x) * (μ - ofRat (f x))

/-- A coherent set of desirable gambles on any space, which meets assessments about the `outcome` of each point. -/
structure CoherentFor (D : (Ω → K) → Prop) (outcome : Ω → Fin n) (assessments : List (Assessment (Fin n))) : Prop where
  nonempty : Nonempty Ω
  axioms : Axioms D
  consistent : ¬ D fun _ => 0
  meets : ∀ a ∈ assessments, Meets (fun f => D fun x => f (outcome x)) a

def IsInfimum (f : Ω → K) (v : K) : Prop := (∀ x, v ≤ f x) ∧ ∀ u, (∀ x, u ≤ f x) → u ≤ v

open Classical in
def larger (a b : K) : K := if a ≤ b then b else a

/-- Outcome `x` as a sequence of some length in `k` values, in dictionary order. -/
def digits (k length : Nat) (x : Fin n) : List Nat := (List.range length).map fun i => x.val / k ^ (length - 1 - i) % k

/-- The outcomes as such sequences. Those that are permutations of each other have the same `representative`. -/
structure Sequences (n : Nat) where
  k : Nat
  length : Nat
  representative : Fin n → Fin n
  alike : ∀ y z, representative y = representative z ↔ (digits k length y).Perm (digits k length z)

/-- Assessments on `n` outcomes, which may be `sequences` that are judged exchangeable. -/
structure Model (n : Nat) where
  assessments : List (Assessment (Fin n))
  observed : Fin n → Rat := everything
  sequences : Option (Sequences n) := none

def Model.given (m : Model n) (B : Fin n → Rat) : Model n := { m with observed := fun x => m.observed x * B x }

/-- Moving any amount from a sequence to one of its permutations keeps a gamble desirable. -/
def Exchangeable (D : (Fin n → K) → Prop) (s : Sequences n) : Prop :=
  ∀ f (c : K) y z, s.representative y = s.representative z → D f →
    D fun x => f x + c * ofRat (indicator (x = y) - indicator (x = z))

variable (K)

/-- The natural extension: the least set that satisfies the axioms and the assessments. -/
def Extension (m : Model n) (f : Fin n → K) : Prop :=
  ∀ D, Axioms D → (∀ a ∈ m.assessments, Meets D a) → (∀ s ∈ m.sequences, Exchangeable D s) → D f

/-- The natural extension, updated on what was observed. -/
def Updated (m : Model n) (f : Fin n → K) : Prop := Extension K m fun x => ofRat (m.observed x) * f x

def Desirable (m : Model n) (f : Fin n → Rat) : Prop := Updated K m fun x => ofRat (f x)

def WeaklyDesirable (m : Model n) (f : Fin n → Rat) : Prop :=
  ∀ g, Updated K m g → Updated K m fun x => ofRat (f x) + g x

def AvoidsNonpositivity (m : Model n) : Prop := ∀ f, Extension K m f → ¬ ∀ x, f x ≤ 0

def AvoidsPartialLoss (m : Model n) : Prop := ∀ f, Extension K m f → ¬ ((∀ x, f x ≤ 0) ∧ ∃ x, f x < 0)

def AvoidsSureLoss (m : Model n) : Prop := ∀ f, Extension K m f → ¬ ∀ x, f x < 0

def IsLower (m : Model n) (f B : Fin n → Rat) (v : Rat) : Prop :=
  IsSupremumPrice (Updated K m) (fun x => ofRat (f x)) (fun x => ofRat (B x)) (ofRat v)

def IsUpper (m : Model n) (f B : Fin n → Rat) (v : Rat) : Prop := IsLower K m (fun x => -f x) B (-v)

/-- Regular extension. It is the natural one if the condition has upper probability 0. -/
def IsRegularLower (m : Model n) (f B : Fin n → Rat) (v : Rat) : Prop :=
  let almost := Almost (Extension K m)
  let condition : Fin n → K := fun x => ofRat (m.observed x * B x)
  (almost (fun x => -condition x) ∧ IsLower K m f B v) ∨
  (¬ almost (fun x => -condition x) ∧ IsSupremumPrice almost (fun x => ofRat (f x)) condition (ofRat v))

def IsRegularUpper (m : Model n) (f B : Fin n → Rat) (v : Rat) : Prop := IsRegularLower K m (fun x => -f x) B (-v)

def Tight (m : Model n) : Assessment (Fin n) → Prop
  | .lower f B c => IsLower K m f B c
  | .upper f B c => IsUpper K m f B c
  | _ => True

def Coherent (m : Model n) : Prop := AvoidsNonpositivity K m ∧ ∀ a ∈ m.assessments, Tight K m a

def Implies (m other : Model n) : Prop := ∀ f, Updated K other f → Updated K m f

/-- The gamble or variable with these values, in the order of the outcomes. -/
def table {α : Type} [Inhabited α] (values : List α) (x : Fin n) : α := (Nat.repeat List.tail x values).headD default

def infimum (f : Fin n → Rat) : Rat := ((List.finRange n).map f).min?.getD 0

def supremum (f : Fin n → Rat) : Rat := ((List.finRange n).map f).max?.getD 0

def total (f : Fin n → Rat) : Rat := ((List.finRange n).map f).sum

variable {K}
