photofinish_add_module(dispatch SOURCES batch.cpp gpus.cpp slurm.cpp slurm_queue.cpp USES results)
