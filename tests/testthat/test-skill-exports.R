codeforces_run <- function(
  user,
  index,
  verdict = "OK",
  ...,
  contest = 7,
  name = index,
  rating = NULL,
  author = list()
) {
  problem <- list(index = index, name = name)
  problem[[
    if (is.numeric(contest)) "contestId" else "problemsetName"
  ]] <- contest
  problem$rating <- rating
  author$members <- lapply(user, function(own) list(handle = own))
  list(
    creationTimeSeconds = 1.7e9,
    problem = problem,
    author = author,
    verdict = verdict,
    ...
  )
}

as_json <- function(x) jsonlite::toJSON(x, auto_unbox = TRUE, digits = NA)

api_reply <- function(...) as_json(list(status = "OK", result = list(...)))

test_that("Codeforces files combine, whatever fields each lacks", {
  rated <- api_reply(
    codeforces_run("a", "A", rating = 800),
    codeforces_run("a", "B", rating = 1200, room = 3)
  )
  judge <- read_text_lines(
    api_reply(codeforces_run("b", "A")),
    api_reply(),
    rated
  )
  expect_identical(states(judge), c("a 7:A TRUE", "a 7:B TRUE", "b 7:A TRUE"))
  expect_identical(judge$label, c(800, 1200))
  expect_identical(
    skill_data(jsonlite::fromJSON(rated)$result),
    read_text_lines(rated)
  )
  expect_refusal(
    read_text_lines(as_json(list(
      status = "FAILED",
      comment = "Too many calls"
    ))),
    "Too many calls"
  )
})

test_that("Codeforces verdicts and authors follow its rules", {
  judge <- read_text_lines(api_reply(
    codeforces_run("a", "A", "FAILED"),
    codeforces_run("a", "B", testset = "PRETESTS"),
    codeforces_run("a", "100", contest = "acmsguru"),
    codeforces_run("setter", "A", author = list(participantType = "MANAGER")),
    codeforces_run(NULL, "A", "WRONG_ANSWER", author = list(teamName = "Owls"))
  ))
  expect_identical(states(judge), c("Owls 7:A FALSE", "a acmsguru:100 TRUE"))
  expect_identical(judge$users, c("a", "Owls"))
})

test_that("a problem in two parallel rounds is one, found by either id", {
  judge <- read_text_lines(api_reply(
    codeforces_run("a", "A", name = "Maze", rating = 1500),
    codeforces_run("b", "C", name = "Maze", rating = 1500, contest = 8),
    codeforces_run("b", "A", name = "Maze", rating = 1500, contest = 90)
  ))
  expect_identical(states(judge), c("a 7:A TRUE", "b 7:A TRUE", "b 90:A TRUE"))
  expect_identical(find_members(c("8:C", "7:A"), judge, "problem"), c(1L, 1L))
  expect_output(print(judge), "1 problem shared")
})

test_that("JSON may be keyed by id, and judgements may come apart", {
  run <- function(team, ...) {
    list(team_id = team, problem_id = 0, timestamp = 60, ...)
  }
  keyed <- list(
    s1 = run("t1", status = "ACCEPTED", is_ignore = TRUE),
    s2 = run("t2", status = "ACCEPTED"),
    s3 = run("t2", status = "FILE_ERROR")
  )
  expect_identical(states(read_text_lines(as_json(keyed))), "t2 0 TRUE")
  models <- as_json(list(
    A = list(difficulty = -900),
    B = list(slope = 1, difficulty = 420),
    C = list(slope = 1)
  ))
  expect_identical(
    read_solves(as_file(c("user,problem", "u,A")), as_file(models))$label,
    c(-900, 420, NA)
  )
  runs <- as_json(data.frame(
    id = c("1", "2"),
    language_id = "c",
    problem_id = "A",
    team_id = c("t1", "t2"),
    contest_time = "0:01:00",
    time = c("2026-03-01T10:01:00.000+01:00", "2026-03-01T10:02:00.000+01")
  ))
  judgements <- as_json(data.frame(
    submission_id = c("1", "2", "2"),
    judgement_type_id = c("AC", "AC", "WA")
  ))
  expect_identical(
    states(read_text_lines(runs, judgements)),
    c("t1 A TRUE", "t2 A FALSE")
  )
  expect_identical(
    states(read_text_lines(
      runs,
      judgements,
      options = list(until = "2026-03-01 09:01:30")
    )),
    "t1 A TRUE"
  )
  expect_refusal(read_text_lines(runs), "judgements")
})

test_that("an export is not assumed from common column names", {
  judge <- read_text_lines(c("userId,problemId,status", "a,A,1", "a,B,0"))
  expect_identical(states(judge), c("a A TRUE", "a B FALSE"))
})

test_that("each judge's words are known", {
  meaning <- function(...) judge_verdicts(c(...), list())
  expect_false(any(meaning(
    "NG",
    "Run-Time Error",
    "timelimit",
    "run-error",
    "output-limit",
    "IR"
  )))
  expect_true(all(is.na(meaning(
    "compiler-error",
    "Judge Error",
    "JE",
    "AB",
    "SC",
    "PREPARING"
  ))))
})
