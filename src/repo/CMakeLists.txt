photofinish_add_module(repo SOURCES checkout.cpp fetched_commits.cpp git.cpp github.cpp
  hidden_tokens.cpp repository.cpp submodule.cpp USES support)
