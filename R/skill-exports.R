# What judges call their columns and verdicts. Names are in lower case, in order
# of preference; "+" joins columns that together make an id.

column_aliases <- list(
  user = c(
    "user",
    "user_id",
    "userid",
    "author.members.handle",
    "team_id",
    "handle",
    "username",
    "user_name",
    "student",
    "student_id",
    "team"
  ),
  problem = c(
    "problem",
    "problem_id",
    "problemid",
    "problem.contestid+problem.index",
    "contestid+index",
    "task",
    "task_id",
    "exercise",
    "question"
  ),
  verdict = c(
    "verdict",
    "result",
    "status",
    "outcome",
    "solved",
    "correct",
    "passed",
    "accepted"
  ),
  score = c("score", "points", "point", "grade", "mark"),
  time = c(
    "epoch_second",
    "creationtimeseconds",
    "submissiondate",
    "judgedate",
    "submitted_at",
    "submitted",
    "timestamp",
    "datetime",
    "date",
    "time"
  ),
  difficulty = c("difficulty", "problem.rating", "label", "rating", "level"),
  released = c("released", "release_date", "release", "published", "date")
)

# An export is known by its columns. `codes` spell out its numbered verdicts.
known_exports <- list(
  "the Codeforces API" = list(
    columns = c("author.members.handle", "problem.index"),
    spare_user = "author.teamname"
  ),
  "AtCoder Problems" = list(
    columns = c("user_id", "problem_id", "result", "epoch_second")
  ),
  "AOJ" = list(
    columns = c("userid", "problemid", "status"),
    codes = c(
      "-1" = "UNKNOWN",
      "0" = "CE",
      "1" = "WA",
      "2" = "TLE",
      "3" = "MLE",
      "4" = "AC",
      "5" = "WJ",
      "6" = "OLE",
      "7" = "RE",
      "8" = "PE",
      "9" = "RUNNING"
    )
  ),
  "Project CodeNet" = list(
    columns = c(
      "submission_id",
      "user_id",
      "problem_id",
      "status",
      "filename_ext"
    )
  ),
  "XCPCIO" = list(columns = c("team_id", "problem_id", "status"))
)

# A submission that was not judged, or did not compile, says nothing of skill.
known_verdicts <- list(
  solved = c(
    "AC",
    "ACCEPTED",
    "OK",
    "CORRECT",
    "SOLVED",
    "PASS",
    "PASSED",
    "TRUE",
    "YES"
  ),
  failed = c(
    "WA",
    "WRONG ANSWER",
    "WRONG",
    "INCORRECT",
    "FAIL",
    "FAILED",
    "FALSE",
    "NO",
    "REJECT",
    "REJECTED",
    "PARTIAL",
    "PARTIALLY CORRECT",
    "CHALLENGED",
    "HACKED",
    "PE",
    "PRESENTATION ERROR",
    "WA PRESENTATION ERROR",
    "NO OUTPUT",
    "RE",
    "RTE",
    "RUNTIME ERROR",
    "RUN ERROR",
    "TLE",
    "TIME LIMIT EXCEEDED",
    "MLE",
    "MEMORY LIMIT EXCEEDED",
    "OLE",
    "OUTPUT LIMIT EXCEEDED",
    "QLE",
    "QUERY LIMIT EXCEEDED",
    "IDLENESS LIMIT EXCEEDED",
    "SECURITY VIOLATED"
  ),
  ignored = c(
    "",
    "CE",
    "COMPILE ERROR",
    "COMPILATION ERROR",
    "PENDING",
    "WAITING",
    "JUDGING",
    "COMPILING",
    "RUNNING",
    "TESTING",
    "SUBMITTED",
    "FROZEN",
    "WJ",
    "WR",
    "WAITING FOR JUDGING",
    "WAITING FOR RE JUDGING",
    "IE",
    "INTERNAL ERROR",
    "JNA",
    "JUDGE NOT AVAILABLE",
    "JUDGE SYSTEM ERROR",
    "SYSTEM ERROR",
    "JUDGEMENT FAILED",
    "DENIAL OF JUDGEMENT",
    "CONFIGURATION ERROR",
    "CRASHED",
    "INPUT PREPARATION CRASHED",
    "CANCELED",
    "CANCELLED",
    "SKIPPED",
    "UNKNOWN",
    "UNDEFINED"
  )
)
