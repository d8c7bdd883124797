# What the scripted triager answers about the reminders. The demo adds a quotation from a stored report.
decision: investigate
reason: Several people see the same shift, but nobody has said when their reminders were made
question: Was the late reminder made before the clocks changed, and does a new one fire on time?
kind: bug
inferences: [Reminders may be stored with a fixed offset instead of a time zone]
evidence_gaps: [Whether reminders made after the change are late too]
product_fit: A reminder that comes late is worse than none
impact: Everyone with a reminder, in a place whose clocks change
alternatives: [Ask people to make their reminders again]
risk: medium
risk_reason: A fix would rewrite stored reminders
cost: About a day, with a migration
review: { on: null, people: null, next_release: false }
links: []
reproduced: []
reverses: []
steps: null
feature: null
contract: null
