# How a persona argues. Its weights decide which of these it is told to lead with, to use, or to leave alone.
Precision: proof, exact figures and exact references
Resilience: practice, and real cases that held up
Fragility: edge cases and the ways things fail
Loyalty: precedent and established practice
Corruption: attacks on the assumptions behind a claim
Stealth: indirect and delayed effects
