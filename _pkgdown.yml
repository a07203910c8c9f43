destination: out/site

template:
  bootstrap: 5

reference:
  - title: Skill on a judge
    contents:
      [read_solves, skill_data, aoj_data, simulate_judge, fit_skill, ranking,
       recommend, predict.skill_fit, score_users, explain_user, trajectories,
       exam_data, item_table, skill_plots, skill_models]
  - title: Sparse regression
    contents:
      [fit_sparse, prior_horseshoe, predict.sparse_fit, select_variables, shrinkage,
       sparse_methods, loo.sparse_fit, dkappa]
  - title: Mixtures
    contents:
      [fit_mixture, relabel_mixture, mixture_membership, compare_k, simulate_dice]
  - title: Every fit
    contents:
      [sampler_arguments, hmcfit_object, summary.hmcfit, extract, plot.hmcfit,
       update.hmcfit, log_prob, get_sampler_params, hmcfit_predictive, hmcfit_interop]

articles:
  - title: Articles
    navbar: ~
    contents: [hmcfit, aoj, own-judge, exams, sparse, mixtures, performance]
