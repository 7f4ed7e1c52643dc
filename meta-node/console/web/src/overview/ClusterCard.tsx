import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { linkTo } from "../address";
import { counted, shortNode } from "../figures";
import { termFor } from "../logs/view";
import type { Cluster, Collection, Member } from "../openapi";
import { Icon } from "../widgets/Icon";
import { toneOf, worstFirst } from "./fleet";

/** In a larger cluster, a healthy collection starts as one line. */
const maxShardsUnfolded = 12;

function logsOf(fields: Record<string, string>): string {
  return linkTo("/", { filter: Object.entries(fields).map(([field, value]) => termFor(field, value)), since: "1h" });
}

export function ClusterCard({ cluster }: { cluster: Cluster }): VNode {
  const { name, health, version, nodes, collections } = cluster;
  const isSmall = collections.flatMap(({ shards }) => shards).length <= maxShardsUnfolded;
  return (
    <section class="card" aria-label={`Cluster ${name}`}>
      <header>
        <h2>{name}</h2>
        <span class={`tag ${toneOf(health)}`}>{health}</span>
        <span class="dim">
          Solr {version} · {counted(nodes.length, "node")} · {counted(collections.length, "collection")}
        </span>
        <nav aria-label={`More on ${name}`}>
          <a href={logsOf({ cluster: name })}>Logs</a>
          <a href={linkTo("/queries", { filter: termFor("cluster", name) })}>Queries</a>
          <a href={linkTo("/dashboards", { "var-cluster": name })}>Dashboards</a>
        </nav>
      </header>
      {cluster.stale && <p class="banner warn">No node could give the cluster's state. This layout is the last that one gave.</p>}
      <Members members={nodes} linkOf={(node) => logsOf({ cluster: name, node: node.name })} />
      {worstFirst(collections).map((collection) => (
        <CollectionRows key={collection.name} cluster={name} collection={collection} isSmall={isSmall} />
      ))}
    </section>
  );
}

export function Members({ members, linkOf }: { members: Member[]; linkOf?: (member: Member) => string }): VNode {
  return (
    <p class="entry members">
      {members.map((member) => (
        <a class={`pill dot ${toneOf(member.state)}`} href={linkOf?.(member)} title={`On the host ${member.host}`}>
          {shortNode(member.name)} <span class="dim">{member.state}</span>
        </a>
      ))}
    </p>
  );
}

function CollectionRows({ cluster, collection, isSmall }: { cluster: string; collection: Collection; isSmall: boolean }): VNode {
  const { name, health, shards } = collection;
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? (isSmall || health !== "healthy");
  return (
    <div class="entry collection-rows">
      <button class="field" aria-expanded={open} onClick={() => setChosen(!open)}>
        <Icon name="right" />
        <b>{name}</b>
        <span class={`tag ${toneOf(health)}`}>{health}</span>
        <span class="squares" aria-hidden="true">
          {shards.map((shard) => (
            <span>
              {shard.replicas.map(({ state }) => (
                <i class={toneOf(state)} />
              ))}
            </span>
          ))}
        </span>
      </button>
      {open &&
        shards.map((shard) => (
          <div key={shard.name} class="shard" role="group" aria-label={`${name} ${shard.name}`}>
            <span>
              {shard.name} {shard.health !== "healthy" && <span class={`tag ${toneOf(shard.health)}`}>{shard.health}</span>}
            </span>
            <p class="members">
              {shard.replicas.map(({ core, node, type, state, leader }) => (
                <a class={`pill dot ${toneOf(state)}`} href={logsOf({ cluster, core })} title={`${core} is ${state}. Click for its logs`}>
                  {shortNode(node)}{" "}
                  <span class="dim">
                    {type} {state}
                  </span>
                  {leader && <b>leader</b>}
                </a>
              ))}
            </p>
          </div>
        ))}
    </div>
  );
}
