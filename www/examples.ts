export interface Example {
  name: string;
  text: string;
}

export const EXAMPLES: Example[] = [
  {
    name: "Graphs",
    text:
      "A graph is called bipartite if its vertices split into two independent sets. " +
      "A matching is a set of edges no two of which share a vertex, and the matching number " +
      "of a graph is the size of its largest matching.\n\n" +
      "In a bipartite graph, a largest matching can be found with a network flow.",
  },
  {
    name: "Topology",
    text:
      "Let X be a topological space. An open cover of X is a family of open sets whose union " +
      "is X. We say that X is compact if every open cover has a finite subcover, and " +
      "locally compact if every point has a compact neighbourhood.\n\n" +
      "The real line is locally compact, but it has open covers with no finite subcover.",
  },
  {
    name: "LaTeX",
    text: String.raw`\begin{definition}
Fix a prime $p$. The $p$-adic valuation of a nonzero integer $n$ is the largest $k$ such that $p^k \mid n$. A ring is said to be \emph{local} if it has exactly one maximal ideal.
\end{definition}

The rationals whose $p$-adic valuation is not negative form a local ring.`,
  },
  {
    name: "Notation",
    text: String.raw`Let $L$ denote the loss of a model. We minimize it by stochastic gradient descent (SGD), which takes the step $w - \eta \nabla L(w)$, where $\eta$ is the learning rate. A pass over all of the training data is called an epoch.

SGD may diverge if $\eta$ is too large, so we halve $\eta$ after each epoch in which $L$ has grown.`,
  },
  {
    name: "Computing",
    text:
      "A schedule is serializable if it has the same effect as running its transactions one " +
      "after another. By a deadlock we mean a state in which each transaction in some set waits " +
      "for a lock held by another.\n\n" +
      "Two-phase locking gives serializable schedules, but it does not prevent deadlocks.",
  },
  {
    name: "From a PDF",
    text:
      "Deﬁnition 2.4. A Markov chain is called irre-\nducible if every state can be reached from\n" +
      "every other in ﬁnitely many steps. The mixing\ntime of the chain is the ﬁrst step at which it\n" +
      "is within 1/4 of its stationary distribution.\n\n" +
      "We now bound the mixing times of some\nirreducible chains.",
  },
];
