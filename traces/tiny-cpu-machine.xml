<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Written by shardsim: a machine measured on 2 ranks at once.
     Speeds and bandwidths are what the probes sustained, and no peaks.
     Hosts inherit the properties of their zones. -->
<platform version="4.1">
<zone id="world" routing="Full">
  <prop id="name" value="CPU core (OpenBLAS for SkylakeX)"/>
  <prop id="memory" value="12636768256"/>
  <prop id="memory_bandwidth" value="18266245338.46888"/>
  <prop id="matmul_efficiency" value="1"/>
  <prop id="flash1_efficiency" value="0.44287011773230817"/>
  <prop id="flash2_efficiency" value="0.44287011773230817"/>
  <prop id="vendor_attention_efficiency" value="0.44287011773230817"/>
  <prop id="compute_units" value="1"/>
  <prop id="tile" value="1"/>
  <prop id="kernel_latency" value="8.3544048583703175e-08"/>
  <prop id="collective_latency" value="8.3150002107383149e-07"/>
  <prop id="collective_share" value="1"/>
  <prop id="only_precision" value="fp32"/>
  <prop id="launch_time" value="1.3700150863399483e-07"/>
  <prop id="packing_bandwidth" value="22653405746.84539"/>
  <prop id="norm_bandwidth" value="21206278306.418343"/>
  <prop id="softmax_bandwidth" value="10835641635.623884"/>
  <prop id="activation_bandwidth" value="11530039671.954676"/>
  <prop id="pointwise_bandwidth" value="23961019956.401588"/>
  <prop id="embedding_bandwidth" value="19920440300.022526"/>
  <prop id="optimizer_bandwidth" value="18266245338.46888"/>
  <prop id="all_reduce_efficiency" value="0.72004880363380053"/>
  <prop id="all_gather_efficiency" value="1"/>
  <prop id="reduce_scatter_efficiency" value="0.2158864735891361"/>
  <zone id="machine" routing="DijkstraCache">
    <host id="device0" speed="127.284Gf"><prop id="node" value="0"/></host>
    <host id="device1" speed="127.284Gf"><prop id="node" value="0"/></host>
    <host id="device2" speed="127.284Gf"><prop id="node" value="0"/><prop id="note" value="the job has more ranks than the machine has devices; each is given one of its own"/></host>
    <host id="device3" speed="127.284Gf"><prop id="node" value="0"/><prop id="note" value="the job has more ranks than the machine has devices; each is given one of its own"/></host>
    <host id="device4" speed="127.284Gf"><prop id="node" value="0"/><prop id="note" value="the job has more ranks than the machine has devices; each is given one of its own"/></host>
    <host id="device5" speed="127.284Gf"><prop id="node" value="0"/><prop id="note" value="the job has more ranks than the machine has devices; each is given one of its own"/></host>
    <host id="device6" speed="127.284Gf"><prop id="node" value="0"/><prop id="note" value="the job has more ranks than the machine has devices; each is given one of its own"/></host>
    <host id="device7" speed="127.284Gf"><prop id="node" value="0"/><prop id="note" value="the job has more ranks than the machine has devices; each is given one of its own"/></host>
    <router id="switch"/>
    <link id="link0" bandwidth="5.37338GBps" latency="0s" sharing_policy="SPLITDUPLEX"/>
    <link id="link1" bandwidth="5.37338GBps" latency="0s" sharing_policy="SPLITDUPLEX"/>
    <link id="link2" bandwidth="5.37338GBps" latency="0s" sharing_policy="SPLITDUPLEX"/>
    <link id="link3" bandwidth="5.37338GBps" latency="0s" sharing_policy="SPLITDUPLEX"/>
    <link id="link4" bandwidth="5.37338GBps" latency="0s" sharing_policy="SPLITDUPLEX"/>
    <link id="link5" bandwidth="5.37338GBps" latency="0s" sharing_policy="SPLITDUPLEX"/>
    <link id="link6" bandwidth="5.37338GBps" latency="0s" sharing_policy="SPLITDUPLEX"/>
    <link id="link7" bandwidth="5.37338GBps" latency="0s" sharing_policy="SPLITDUPLEX"/>
    <route src="device0" dst="switch"><link_ctn id="link0" direction="UP"/></route>
    <route src="device1" dst="switch"><link_ctn id="link1" direction="UP"/></route>
    <route src="device2" dst="switch"><link_ctn id="link2" direction="UP"/></route>
    <route src="device3" dst="switch"><link_ctn id="link3" direction="UP"/></route>
    <route src="device4" dst="switch"><link_ctn id="link4" direction="UP"/></route>
    <route src="device5" dst="switch"><link_ctn id="link5" direction="UP"/></route>
    <route src="device6" dst="switch"><link_ctn id="link6" direction="UP"/></route>
    <route src="device7" dst="switch"><link_ctn id="link7" direction="UP"/></route>
  </zone>
</zone>
</platform>
