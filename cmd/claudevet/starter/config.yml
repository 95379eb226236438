# Aim for this score. Below it, a pull request still passes unless it adds a high or med finding.
min-score: 80
ratchet: true
