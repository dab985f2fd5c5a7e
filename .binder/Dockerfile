# Binder's own builder stops at Python 3.14. Its links open the copies in my-work/, and the data is
# downloaded when a lesson first needs it.
FROM python:3.15-slim
ARG NB_USER=learner
ARG NB_UID=1000
RUN useradd --create-home --uid ${NB_UID} ${NB_USER}
ENV USER=${NB_USER} HOME=/home/${NB_USER} OPENBLAS_NUM_THREADS=1 OMP_WAIT_POLICY=passive
WORKDIR ${HOME}
COPY --chown=${NB_UID} . ${HOME}
# Binder starts the server through the notebook package.
RUN python -m pip install --no-cache-dir . notebook
USER ${NB_USER}
RUN workbook --no-launch
